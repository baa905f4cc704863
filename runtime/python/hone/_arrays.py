"""Other libraries' arrays: looking into them through DLPack, and making more of the same kind."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._elements import BOOLEAN, COMPLEX, FLOAT, SIGNED, UNSIGNED, Element
from ._library import Device
from ._recipes import Output
from ._views import Layout, Order, Shape, dense_strides

# DLPack's type of device, and its number.
Place = tuple[int, int]

CPU: Place = (1, 0)
_CUDA, _ROCM = 2, 10
_PLACE_TYPES = {1: 1, 3: 1, 11: 1, _CUDA: _CUDA, 13: _CUDA, _ROCM: _ROCM}  # pinned and managed memory too
_NUMPY_CODES = {"b": BOOLEAN, "i": SIGNED, "u": UNSIGNED, "f": FLOAT, "c": COMPLEX}


class Borrowed(NamedTuple):
    """It holds while this tuple does."""

    address: int
    layout: Layout
    is_read_only: bool
    owner: object


class Array:
    """A finished result in C's order, for any library's `from_dlpack`."""

    def __init__(self, owner: object, address: int, place: Place, element: Element, shape: Shape) -> None:
        self._owner, self._address, self._place, self._element = owner, address, place, element
        self.shape = shape

    def __repr__(self) -> str:
        return f"hone.Array(shape={self.shape}, dtype={self._element.name})"

    def __dlpack_device__(self) -> Place:
        return self._place

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: Place | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or (dl_device is not None and tuple(dl_device) != self._place):
            raise BufferError("a hone.Array can only be shared on its own device, without a copy")
        code = (self._element.code, 8 * self._element.size, 1)
        is_versioned = max_version is not None and max_version[0] >= 1
        return _native.make_capsule(self._owner, self._address, self._place, code, self.shape, is_versioned)


class Kind:
    """Any library that has DLPack. Its results lie in memory of hone's own, and are complete when they return."""

    # Of every result, if the library cannot hold both.
    order: Order | None = Order.ROWS
    is_ordered_on_stream = False

    def __init__(self, namespace: Any, place: Place) -> None:
        self.namespace, self.place = namespace, place

    @property
    def device_name(self) -> str | None:
        """None for the CPU, whose arrays go to the default device."""
        return None if self.place == CPU else f"{'cuda' if self.place[0] == _CUDA else 'hip'}:{self.place[1]}"

    def stream(self) -> int:
        return 0

    def borrow(self, array: Any, stream: int) -> Borrowed:
        # DLPack calls CUDA's default stream 1.
        named = None if self.place == CPU else stream or int(self.place[0] == _CUDA)
        try:
            capsule = array.__dlpack__(stream=named, max_version=(1, 0))
        except TypeError:
            capsule = array.__dlpack__(stream=named)
        address, (code, bits, lanes), shape, strides, is_read_only = _native.read_capsule(capsule)
        if lanes != 1 or bits % 8 != 0:
            raise TypeError(f"hone has no routine for elements of {lanes} x {bits} bits")
        layout = Layout(Element(code, bits // 8), shape, dense_strides(shape) if strides is None else strides)
        return Borrowed(address, layout, is_read_only, capsule)

    def plain(self, array: Any) -> Any:
        """The same values, in a form that `borrow` can describe."""
        return array

    def _require_namespace(self, need: str) -> Any:
        if not self.namespace:
            raise TypeError(f"this array must be {need}; do that first, since it has no __array_namespace__ for hone")
        return self.namespace

    def convert(self, array: Any, element: Element) -> Any:
        namespace = self._require_namespace(f"converted to {element.name}")
        return namespace.astype(array, getattr(namespace, element.name))

    def compact(self, array: Any, shape: Shape) -> Any:
        """Broadcast to the shape, and contiguous."""
        namespace = self._require_namespace(f"made contiguous in the shape {shape}")
        flat = namespace.reshape(namespace.broadcast_to(array, shape), (-1,))
        return namespace.reshape(namespace.asarray(flat, copy=True), shape)

    def empty(self, device: Device, output: Output) -> tuple[Any, int]:
        """With its address."""
        size = math.prod(output.shape) * output.element.size
        owner, address = _aligned(size) if self.place == CPU else _native.allocate(device.native, size)
        return Array(owner, address, self.place, output.element, output.shape), address

    def finish(self, result: Any) -> Any:
        return self.namespace.from_dlpack(result) if self.namespace else result


def _aligned(size: int) -> tuple[object, int]:
    """As DLPack would have it."""
    owner = np.empty(size + 256, np.uint8)
    return owner, owner.ctypes.data + -owner.ctypes.data % 256


class _NumPy(Kind):
    order = None
    is_ordered_on_stream = True

    # Before version 2.1, NumPy gives no capsule for an array that is read-only.
    def borrow(self, array: Any, stream: int) -> Borrowed:
        if array.dtype.kind not in _NUMPY_CODES:
            raise TypeError(f"array type {array.dtype} is unsupported in hone")
        if not self._is_plain(array):
            raise ValueError("the array must be aligned, and in this machine's byte order")
        strides = tuple(stride // array.itemsize for stride in array.strides)
        layout = Layout(Element(_NUMPY_CODES[array.dtype.kind], array.itemsize), array.shape, strides)
        return Borrowed(array.ctypes.data, layout, not array.flags.writeable, array)

    @staticmethod
    def _is_plain(array: Any) -> bool:
        has_whole_strides = all(stride % max(array.itemsize, 1) == 0 for stride in array.strides)
        return bool(has_whole_strides and array.flags.aligned and array.dtype.isnative)

    def plain(self, array: Any) -> Any:
        array = np.asarray(array) if isinstance(array, np.ndarray) or not is_array(array) else np.from_dlpack(array)
        return array if self._is_plain(array) else array.astype(array.dtype.newbyteorder("="))

    def convert(self, array: Any, element: Element) -> Any:
        return array.astype(element.name)

    def compact(self, array: Any, shape: Shape) -> Any:
        return self.namespace.ascontiguousarray(self.namespace.broadcast_to(array, shape))

    def _new(self, output: Output) -> Any:
        if output.order is Order.ROWS:
            return self.namespace.empty(output.shape, output.element.name)
        *batch, rows, columns = output.shape
        return self.namespace.empty((*batch, columns, rows), output.element.name).swapaxes(-1, -2)

    def empty(self, device: Device, output: Output) -> tuple[Any, int]:
        array = self._new(output)
        return array, array.ctypes.data

    def finish(self, result: Any) -> Any:
        return result if result.shape else result[()]


class _CuPy(_NumPy):
    borrow, plain = Kind.borrow, Kind.plain

    def stream(self) -> int:
        return int(self.namespace.cuda.get_current_stream(self.place[1]).ptr)

    def empty(self, device: Device, output: Output) -> tuple[Any, int]:
        with self.namespace.cuda.Device(self.place[1]):
            array = self._new(output)
        return array, array.data.ptr

    def finish(self, result: Any) -> Any:
        return result


class _PyTorch(Kind):
    order = None
    is_ordered_on_stream = True

    def stream(self) -> int:
        return 0 if self.place == CPU else int(self.namespace.cuda.current_stream(self.place[1]).cuda_stream)

    def plain(self, array: Any) -> Any:
        return array.resolve_conj().resolve_neg()

    def convert(self, array: Any, element: Element) -> Any:
        return array.to(getattr(self.namespace, element.name))

    def compact(self, array: Any, shape: Shape) -> Any:
        return array.expand(shape).contiguous()

    def empty(self, device: Device, output: Output) -> tuple[Any, int]:
        strides, dtype = dense_strides(output.shape, output.order), getattr(self.namespace, output.element.name)
        where = "cpu" if self.place == CPU else f"cuda:{self.place[1]}"
        tensor = self.namespace.empty_strided(output.shape, strides, dtype=dtype, device=where)
        return tensor, tensor.data_ptr()

    def finish(self, result: Any) -> Any:
        return result


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__")


def kind_of(array: Any) -> Kind:
    """What is no array, such as a list, is NumPy's to make one of."""
    if isinstance(array, np.ndarray) or not is_array(array):
        return _NumPy(np, CPU)
    place_type, number = array.__dlpack_device__()
    if place_type not in _PLACE_TYPES:
        raise ValueError(f"hone has no backend for DLPack's device {place_type!r}")
    place = CPU if _PLACE_TYPES[place_type] == CPU[0] else (_PLACE_TYPES[place_type], number)
    for name, type_name, kind in (("torch", "Tensor", _PyTorch), ("cupy", "ndarray", _CuPy)):
        module = sys.modules.get(name)
        if module and isinstance(array, getattr(module, type_name)):
            return kind(module, place)
    if hasattr(array, "__array_namespace__"):
        return Kind(array.__array_namespace__(), place)
    return _NumPy(np, CPU) if place == CPU else Kind(None, place)


def common_kind(kinds: list[Kind]) -> Kind:
    """That of the results: the first, once all are known to be in one place."""
    names = [kind.device_name or "the CPU" for kind in kinds]
    if len(set(names)) > 1:
        raise ValueError(f"the arrays must be on one device, but are on {' and '.join(dict.fromkeys(names))}")
    return kinds[0]
