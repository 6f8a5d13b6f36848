"""Writing files so that a failure leaves the old ones as they were."""

import errno
import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from dmref.files.protection import check_not_read
from dmref.files.source import PathLike, path_text


def check_writable(path: PathLike) -> None:
    """Raise now the OSError that writing to this path would raise after a long computation."""
    if path_text(path) == "-" or _is_stream(path):
        return
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        probe = _temporary_beside(target)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise type(error)(f"cannot write {os.fspath(path)}: {error.strerror}") from None


def write_text(path: PathLike, text: str) -> None:
    """Replace a file by this text, in UTF-8. The path "-" is standard output."""
    if path_text(path) == "-":
        sys.stdout.write(text)
    else:
        write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: PathLike, content: bytes) -> None:
    if _is_stream(path):
        Path(path).write_bytes(content)
    else:
        write_together({path: content})


def write_together(contents: Mapping[PathLike, bytes]) -> None:
    """Replace all of these files, or none."""
    for path in contents:
        check_writable(path)
        check_not_read(path_text(path))
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))  # so that a link stays a link
            drafts[target] = _temporary_beside(target)
            with drafts[target].open("xb") as file:
                if target.exists():
                    shutil.copymode(target, drafts[target])
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        _swap_in(drafts)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _swap_in(drafts: dict[Path, Path]) -> None:
    """Rename each draft to its target, and put the old files back if that fails.

    Two renames are not atomic, so all old files of a set are moved away first. Then even a power
    cut leaves a file missing, which a reader notices, and never a mix of old and new.
    """
    is_set = len(drafts) > 1
    backups = {target: _temporary_beside(target) for target in drafts if is_set and target.exists()}
    try:
        for target, backup in backups.items():
            os.replace(target, backup)
        for target, draft in drafts.items():
            os.replace(draft, target)
    except BaseException:
        for target, draft in drafts.items():
            if is_set and not draft.exists():
                target.unlink()
        for target, backup in backups.items():
            if backup.exists():
                os.replace(backup, target)
        raise
    for backup in backups.values():
        backup.unlink()


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}")


def _is_stream(path: PathLike) -> bool:
    """Whether it is a pipe or a device, such as /dev/null, which is written to and not replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
