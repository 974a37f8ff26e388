"""Finding the text in files, folders and zip archives."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple, TypeVar

from domain.corpus.core import Account
from domain.inputs.errors import InputError, nearest

MAX_UNPACKED = 500_000_000
"""The bytes that the files read from one archive may unpack to."""
MAX_LINE = 100_000
BLOCK = 1 << 20
TRANSCRIPTS = (".cha", ".conllu")

P = TypeVar("P", bound=PurePath)


class Source(NamedTuple):
    """One file, which may be inside an archive."""

    name: str
    open: Callable[[], IO[bytes]]

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[list[str]]:
        done = 0
        try:
            with io.TextIOWrapper(self.open(), encoding="utf-8-sig") as file:
                while text := file.read(BLOCK) + file.readline(MAX_LINE + 1):
                    if "\0" in text:
                        raise UnicodeError
                    lines = text.removesuffix("\n").split("\n")
                    if len(longest := max(lines, key=len)) > MAX_LINE:
                        raise InputError(
                            f"{self.name}, line {done + lines.index(longest) + 1} is over "
                            f"{MAX_LINE:,} characters long. Put each utterance on its own line."
                        )
                    done += len(lines)
                    yield lines
        except UnicodeError:
            raise InputError(
                f"{self.name} is not UTF-8 text: it is binary, or in another encoding. "
                "Save it as UTF-8."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror or error}.") from None
        # zipfile raises RuntimeError for a password or an unknown compression method.
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"Cannot unpack {self.name}: {error}.") from None


def sources(paths: Sequence[Path], account: Account) -> Iterator[Source]:
    """The files to read, each once. Those that are passed over go into the account."""
    files = [file for path in paths for file in _files(path, account)]
    seen = set()
    for file in files:
        if (real := file.resolve()) in seen:
            account.files_left_out["given twice"] += 1
        elif file.suffix.lower() == ".zip":
            yield from _members(file, account)
        else:
            yield Source(str(file), partial(_open, file))
        seen.add(real)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files(path: Path, account: Account) -> list[Path]:
    try:
        if path.is_dir():
            inside = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
            return [path / file for file in _wanted(path, inside, (".zip",), account)]
        if path.exists():
            return [path]
        guess = nearest(path.name, [each.name for each in path.parent.glob("*")])
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    raise InputError(f"There is no file {path}." + (f" Did you mean {guess!r}?" if guess else ""))


def _members(path: Path, account: Account) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"Cannot read {path} as a zip archive: {error}.") from None
    with archive:
        members = {
            PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()
        }
        wanted = _wanted(path, list(members), (), account)
        # zipfile never yields more than the size that a member declares.
        if (size := sum(members[name].file_size for name in wanted)) > MAX_UNPACKED:
            raise InputError(
                f"{path} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED:,}. "
                "If you trust it, unpack it and give the folder."
            )
        for name in wanted:
            yield Source(f"{path}/{name}", partial(archive.open, members[name]))


def _wanted(place: Path, files: list[P], also: tuple[str, ...], account: Account) -> list[P]:
    """The transcripts or, failing those, the .txt files. Beside transcripts, those are notes."""
    visible = [f for f in files if not any(part.startswith((".", "__MACOSX")) for part in f.parts)]
    has_transcripts = any(file.suffix.lower() in TRANSCRIPTS for file in visible)
    suffixes = (*TRANSCRIPTS, *also) if has_transcripts else (".txt", *also)
    wanted = sorted(file for file in visible if file.suffix.lower() in suffixes)
    if not wanted:
        raise InputError(f"{place} holds no .cha, .conllu or .txt file.")
    account.files_left_out.update(
        {"hidden": len(files) - len(visible), "not a transcript": len(visible) - len(wanted)}
    )
    return wanted
