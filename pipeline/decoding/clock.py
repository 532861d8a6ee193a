"""Moves timestamps onto the player's clock: zero at the start of the file, with jumps bridged."""

import av

# A transport stream's clock restarts at a splice. Smaller steps forward are real holes, and stay holes.
MAX_HOLE_S = 10.0
MAX_STEP_BACK_S = 0.5
# How far apart in time a multiplexer may store the picture and the sound of one moment.
MAX_INTERLEAVE_S = 2.0


class Clock:
    def __init__(self, origin_s: float, may_jump: bool) -> None:
        self.reached_s = 0.0
        self._may_jump = may_jump
        self._latest_shift_s = -origin_s
        self._shift_s: dict[int, float] = {}
        self._due_s: dict[int, float] = {}

    def place(self, packet: av.Packet) -> None:
        """Rewrite the packet's timestamps."""
        stamp = packet.pts if packet.dts is None else packet.dts
        if stamp is None or not packet.time_base:
            return
        tick_s = float(packet.time_base)
        shift_s = self.shift_s(packet.stream_index, stamp * tick_s, (packet.duration or 0) * tick_s)
        shift = round(shift_s / tick_s)
        packet.pts = None if packet.pts is None else packet.pts + shift
        packet.dts = None if packet.dts is None else packet.dts + shift

    def shift_s(self, stream: int, time_s: float, duration_s: float) -> float:
        """What to add to a stream's next timestamp. After a jump all streams get one shift, and so stay in step."""
        shift_s = self._shift_s.get(stream, self._latest_shift_s)
        due_s = self._due_s.get(stream)
        if self._may_jump and due_s is not None and not -MAX_STEP_BACK_S <= time_s + shift_s - due_s <= MAX_HOLE_S:
            has_caught_up = abs(time_s + self._latest_shift_s - self.reached_s) <= MAX_INTERLEAVE_S
            if not has_caught_up:
                self._latest_shift_s = due_s - time_s
            shift_s = self._latest_shift_s
        self._shift_s[stream] = shift_s
        self._due_s[stream] = time_s + shift_s + duration_s
        self.reached_s = max(self.reached_s, self._due_s[stream])
        return shift_s
