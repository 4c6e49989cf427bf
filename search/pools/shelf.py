"""Something that a task leaves in its worker for the next one."""

from threading import Lock, Timer


class Shelf[Kept]:
    """It holds one thing, and only for so many seconds: a cluster's workers outlive a job."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = Lock()
        self._kept: dict[object, Kept] = {}
        self._timer: Timer | None = None

    def keep(self, key: object, thing: Kept) -> None:
        self.take(None)
        with self._lock:
            self._kept = {key: thing}
            self._timer = Timer(self._seconds, self._kept.clear)
            self._timer.daemon = True
            self._timer.start()

    def take(self, key: object) -> Kept | None:
        """What was kept under this key. Anything else is dropped, to free its memory."""
        with self._lock:
            thing = self._kept.get(key)
            self._kept.clear()
            if self._timer:
                self._timer.cancel()
            return thing
