"""The memory of one call: its scratch, and the copies through which arrays of the CPU reach a GPU."""

from . import _native
from ._arrays import CPU, Kind
from ._elements import BYTE
from ._library import Device
from ._recipes import Output
from ._views import Layout, Order


def span_of(layout: Layout) -> tuple[int, int]:
    """The offset of an array's lowest byte from its first element, and the bytes from there to its highest."""
    if 0 in layout.shape:
        return 0, 0
    reaches = [(size - 1) * stride for size, stride in zip(layout.shape, layout.strides, strict=True)]
    lowest = sum(reach for reach in reaches if reach < 0)
    return lowest * layout.element.size, (sum(map(abs, reaches)) + 1) * layout.element.size


class Stage:
    def __init__(self, device: Device, kind: Kind) -> None:
        self._device, self._kind = device, kind
        self.makes_copies = kind.place == CPU and device.name != "host"
        self._owners: list[object] = []
        self._written: list[tuple[int, int, int]] = []

    def scratch(self, size: int) -> int:
        """The address of device memory that lasts as long as the stage's work."""
        if size == 0:
            return 0
        owner, address = (
            _native.allocate(self._device.native, size)
            if self.makes_copies
            else self._kind.empty(self._device, Output(BYTE, (size,), Order.ROWS))
        )
        self._owners.append(owner)
        return address

    def twin(self, address: int, layout: Layout, *, is_read: bool, is_written: bool) -> int:
        """The address at which the device sees an array."""
        if not self.makes_copies:
            return address
        start, size = span_of(layout)
        twin = self.scratch(size)
        if is_read:
            _native.transfer(self._device.native, 0, True, twin, address + start, size)
        if is_written:
            self._written.append((address + start, twin, size))
        return twin - start

    def finish(self, kinds: list[Kind], stream: int) -> None:
        """Brings results back. It also waits if some array's library could free it before the stream has used it."""
        for address, twin, size in self._written:
            _native.transfer(self._device.native, 0, False, address, twin, size)
        if not self._kind.is_ordered_on_stream or any(type(kind) is not type(self._kind) for kind in kinds):
            _native.synchronize(self._device.native, stream)
