"""Takes a kernel's arguments from NumPy, PyTorch or CuPy, and names their types as a family does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

# For each dtype: an array's type in a family, and the dtype of its numbers. Any other holds bytes.
_IN_ARRAYS = {
    "bool": ("uint8", "uint8"),
    "int8": ("int8", "int8"),
    "uint8": ("uint8", "uint8"),
    "int16": ("int16", "int16"),
    "uint16": ("uint16", "uint16"),
    "int32": ("int", "int32"),
    "uint32": ("unsigned", "uint32"),
    "int64": ("index", "int64"),
    "uint64": ("index", "int64"),
    "bfloat16": ("bfloat16", "uint16"),
    "float16": ("half", "float16"),
    "float32": ("float", "float32"),
    "float64": ("double", "float64"),
    "complex64": ("float", "float32"),
    "complex128": ("double", "float64"),
}


def _is_tensor(given: Any) -> bool:
    return hasattr(given, "detach") and hasattr(given, "cpu")


def _dtype_name(given: Any) -> str:
    return given.dtype.name if isinstance(given.dtype, np.dtype) else str(given.dtype).rpartition(".")[2]


def to_numpy(given: Any) -> NDArray[Any]:
    """The same numbers on the host. NumPy lacks bfloat16, so that becomes float32."""
    if _is_tensor(given):
        tensor = given.detach().cpu().resolve_conj().resolve_neg()
        return np.asarray(tensor.float() if _dtype_name(given) == "bfloat16" else tensor)
    array = np.asarray(given.get() if hasattr(given, "get") else given)
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


class Array:
    """A copy of an array on the host. Its `words` are what the kernel finds in memory."""

    def __init__(self, name: str, given: Any, label: str) -> None:
        self.name, self.given, self._host = name, given, to_numpy(given)
        dtype = self._host.dtype
        self._is_record = dtype.kind == "V" and not dtype.hasobject
        if _dtype_name(given) not in _IN_ARRAYS and not self._is_record:
            raise TypeError(f"{label} has the dtype {dtype}, which a kernel cannot take")
        self.type, self._word = ("byte", "uint8") if self._is_record else _IN_ARRAYS[_dtype_name(given)]
        self._dtype = dtype.newbyteorder("=")
        self._order: Literal["C", "F"] = "F" if self._host.flags.f_contiguous else "C"
        self.words = self.words_of(self._host)

    @property
    def is_floating(self) -> bool:
        return self._dtype.kind in "fc"

    def words_of(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values of the array's size, in its type and its order."""
        flat = values.astype(self._dtype, copy=False).reshape(self._host.shape).ravel(self._order)
        if self.type != "bfloat16":
            return flat.view(self._word)
        bits = flat.view(np.uint32)
        return np.where(np.isnan(flat), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)

    def numbers_of(self, words: NDArray[Any]) -> NDArray[Any]:
        """As a .npy file can hold them."""
        return (words.astype(np.uint32) << 16).view(np.float32) if self.type == "bfloat16" else words

    def like_given(self, words: NDArray[Any]) -> Any:
        """In the array's shape and dtype, on the host: a tensor for a tensor, and otherwise NumPy's."""
        values = self.numbers_of(words).view(self._dtype).reshape(self._host.shape, order=self._order)
        if _is_tensor(self.given):
            return self.given.new_tensor(values, device="cpu")
        return values.astype(self.given.dtype, copy=False)

    def expected_words(self, answer: Any, label: str) -> NDArray[Any]:
        values = to_numpy(answer)
        if values.size != self._host.size:
            raise ValueError(f"{label} has {values.size} elements, but its argument has {self._host.size}")
        is_whole = self._dtype.kind in "biu" and values.dtype.kind in "biuf"
        if not is_whole and not np.can_cast(values.dtype, self._dtype, "same_kind"):
            raise TypeError(f"{label} has the dtype {values.dtype}, but its argument has {self._dtype}")
        if is_whole and not np.array_equal(values.astype(self._dtype), values):
            raise ValueError(f"{label} has numbers that its argument's dtype, {self._dtype}, cannot hold")
        return self.words_of(values)


@dataclass(frozen=True)
class Scalar:
    """A number by value. A complex one has two `parts`."""

    name: str
    given: Any
    type: str
    parts: list[int | float]


def _scalar(name: str, given: np.generic, label: str) -> Scalar:
    if given.dtype.name not in _IN_ARRAYS:
        raise TypeError(f"{label} has the dtype {given.dtype}, which hone cannot pass by value")
    holder = Array(name, np.array([given]), label)
    return Scalar(name, given, holder.type, holder.numbers_of(holder.words).tolist())


def _is_array(given: Any) -> bool:
    return hasattr(given, "shape") and hasattr(given, "dtype") and not isinstance(given, np.generic)


def read(arguments: Sequence[Any]) -> list[Array | Scalar]:
    """They are named after their positions, which the gate's messages then show."""
    if not isinstance(arguments, list | tuple):
        raise TypeError("arguments must be a list, with an entry for each of the kernel's parameters")
    found: list[Array | Scalar] = []
    for position, given in enumerate(arguments):
        name, label = f"argument{position}", f"arguments[{position}]"
        if isinstance(given, np.generic | bool):
            found.append(_scalar(name, np.bool_(given) if isinstance(given, bool) else given, label))
        elif _is_array(given):
            found.append(Array(name, given, label))
        else:
            raise TypeError(
                f"{label} is of the type {type(given).__name__}; "
                "expected an array, or a NumPy scalar such as numpy.int32(3), which says how it is passed"
            )
    return found


def read_constants(cmem_args: Mapping[str, Any] | None) -> dict[str, Array]:
    """By the names of their variables."""
    constants = {}
    for position, (symbol, given) in enumerate((cmem_args or {}).items()):
        label = f"cmem_args[{symbol!r}]"
        if not hasattr(given, "dtype"):
            raise TypeError(f"{label} is of the type {type(given).__name__}; expected an array")
        constants[symbol] = Array(f"constant{position}", given, label)
    return constants
