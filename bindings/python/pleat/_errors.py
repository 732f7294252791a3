class Error(Exception):
    """A program is invalid, cannot be treated as asked, or traps.

    `file` is None, and `line` and `column` are 0, if the cause has no place in a text.
    """

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int = 0,
        column: int = 0,
        report: str | None = None,
    ) -> None:
        super().__init__(message, file, line, column, report)
        self.message, self.file, self.line, self.column = message, file, line, column
        self._report = report

    def __str__(self) -> str:
        if not self.file:
            return self.message
        return (self._report or f"{self.file}:{self.line}:{self.column}: {self.message}").rstrip()


class ArgumentError(Error, ValueError):
    """An argument does not fit, such as the name of a pass or the shape of an input."""


class Remark(UserWarning):
    """Why a pass left something as it was."""
