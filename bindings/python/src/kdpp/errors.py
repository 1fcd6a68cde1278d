"""The library's errors. Each is also the built-in exception that fits it."""


class Error(Exception):
    """Any failure that the library reports."""


class InvalidArgument(Error, ValueError):
    """An argument or option is out of range, not finite, unknown or out of place."""


class InvalidKernel(Error, ValueError):
    """The kernel is not symmetric, or has a negative minor beyond rounding."""


class Infeasible(Error, ValueError):
    """No set of that size has positive probability."""


class FileError(Error, OSError):
    """A file could not be read."""


class ParseError(Error, ValueError):
    """A file's contents are malformed."""


class CallbackError(Error, RuntimeError):
    """A function or plugin gave NaN or reported a failure, without raising an error itself."""


class Cancelled(Error):
    """The progress function asked to stop."""


class TooLarge(Error, MemoryError):
    """Past a stated limit, or the memory is not there."""


class Unsupported(Error, NotImplementedError):
    """This kernel or method cannot do that; the message says what can."""
