"""Reads a text as the lines and table rows that its author saw, Markdown's marks aside."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from campaign.limits import LONG_TEXT
from campaign.markdown.marks import BLOCK_ID, CELL_END, INLINE_PICTURE, WIKI_LINK, words_of
from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.reading import tables
from transfer.services.reading.names import Names
from transfer.services.reading.report import Line, Report, Row, quoted

PROPERTIES = "properties"  # as a line's fence: the block at the top of an Obsidian note
VERBATIM = "verbatim"  # and a block that is one text, to be taken exactly as it stands

# Bullets that are not Markdown's, then Obsidian's tick boxes and callouts.
BULLET = re.compile(r"(?:[•◦▪▫■●○‣⁃·➢\uf0a7\uf0b7]|[-–—−](?=\s|[^\W\d])|o\t)\s*")
BOX = re.compile(r"\[(?:[ xX]|!\w{1,20})\][-+]?(?:\s+|$)")
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
MARKED = re.compile(r"[*_`\[\\&<]")
MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+=]")
LABEL = re.compile(r"([^:\t]{1,40}?) ?(?:::?\s*|\t\s*|(?<= )[-–—=] )")
MOST_TITLES = 5


class InlineMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """`Sailing [Vessel](PA)` is no link."""
        return bool(re.search(r"://|\.\w|^[#/]", url))


# campaign.markdown's parser draws a text, and drops what only lays out a page. An import must
# account for every line as typed, so it reads plain CommonMark and draws nothing.
# An indented line is no code in anybody's notes, and a link's definition would vanish.
_blocks = MarkdownIt("commonmark", {"html": False}).enable("table")
_blocks.disable(["code", "reference", "inline"])
_inline = InlineMarkdown("commonmark", {"html": False})


def read_document(report: Report, columns: tables.Columns) -> list[Line | Row]:
    """Text down to the first header of a CSV table is Markdown, and the rest is that table."""
    if not (header := tables.find_header(report.lines, columns)):
        return _with_titles(list(read_markdown(report, report.lines, columns)))
    start, separator = header
    above = [_out_of_cells(line, separator) for line in report.lines[:start]]
    lines = _with_titles([*read_markdown(report, above, columns), None])
    records = list(tables.delimited_records(report, start, separator))
    return [*lines, *(tables.read_table(records, columns, report) if records else ())]


def _out_of_cells(line: str, separator: str) -> str:
    """A line above a table, without the empty cells with which a spreadsheet pads it."""
    cells = list(filter(None, tables.split(line[: limits.TYPED_LINE + 1], separator)))
    is_pair = len(cells) == 2 and re.fullmatch(r"[^\d:]+", cells[0])
    return ("\t" if is_pair else f"{separator} ").join(cells)


def _with_titles(parts: list[Line | Row | None]) -> list[Line | Row]:
    """Marks the few lines that stand above each table. None stands for a table's header."""
    runs = [list(run) for _, run in groupby(parts, key=type)]
    for run, following in pairwise(runs):
        if following[0] is None and isinstance(run[0], Line) and len(run) <= MOST_TITLES:
            run[:] = [replace(line, above_table=True) for line in run if isinstance(line, Line)]
    return [part for run in runs for part in run if part]


def read_markdown(
    report: Report, lines: list[str], columns: tables.Columns | None = None
) -> Iterator[Line | Row | None]:
    """With no `columns`, a table is read as lines, and so is a line that is only markup."""
    lines = list(_without_picture_data(lines, report))
    _check_size(lines, limits.TYPED_LINE if columns else LONG_TEXT)
    end = _end_of_properties(lines)
    yield from _fenced("\n".join(lines[1 : max(end - 1, 0)]), 2, PROPERTIES)
    tokens = iter(_blocks.parse("\n" * end + "\n".join(lines[end:]).replace("\xa0", " ")))
    depth, opener, bulleted = 0, Token("", "", 0), False
    for token in tokens:
        first = token.map[0] + 1 if token.map else 0
        if token.type.startswith("list_item"):
            depth, bulleted = depth + token.nesting, token.nesting > 0
        elif token.type == "table_open":
            yield from _table(tokens, lines, columns, report)
        elif token.type == "fence" and token.info == VERBATIM and token.map:
            report.account_for(range(first, token.map[1] + 1))
            yield Line(first, token.content.removesuffix("\n"), after_gap=True, fence=VERBATIM)
        elif token.type == "fence":
            report.account_for([first])
            yield from _fenced(token.content, first + 1, token.info.strip())
        elif token.type == "inline":
            for offset, source in enumerate(token.content.split("\n")):
                line = Line(first + offset, source, _level(opener, token), depth, bulleted)
                gap = line.number == 1 or not lines[line.number - 2].strip(" \t\xa0>")
                yield from _plain_line(replace(line, after_gap=gap), report, columns is None)
                bulleted = False
        opener = token


def _without_picture_data(lines: list[str], report: Report) -> Iterator[str]:
    for number, line in enumerate(lines, start=1):
        if is_picture := INLINE_PICTURE.match(line):
            report.skip(number, "it is a picture, which only a folder of notes brings in")
        yield "" if is_picture else line


def _check_size(lines: list[str], longest: int) -> None:
    if sum(map(len, lines)) > limits.TYPED_BYTES:
        most = limits.TYPED_BYTES // limits.MEGABYTE
        raise Refusal(f"Text that is not a table with a header can be {most} MB at most.")
    for number, line in enumerate(lines, start=1):
        if len(line) > longest:
            raise Refusal(f"Line {number} has more than {longest:,} characters.")


def _end_of_properties(lines: list[str]) -> int:
    """How many lines a note's properties take, with their two rules."""
    top = [line.rstrip() for line in lines[:200]]
    if top[:1] == ["---"] and "---" in top[2:] and re.match(r"[a-z][\w-]*:", top[1]):
        return top.index("---", 2) + 1
    return 0


def _level(opener: Token, inline: Token) -> int:
    """People rule off a paragraph with a line, without meaning it for a heading."""
    is_ruled_off = "\n" in inline.content or (opener.markup == "-" and ":" in inline.content)
    return int(opener.tag[1]) if opener.type == "heading_open" and not is_ruled_off else 0


def _fenced(content: str, first: int, language: str) -> Iterator[Line]:
    after_gap = True
    for number, text in enumerate(content.split("\n"), start=first):
        if text.strip():
            yield Line(number, text.strip(), after_gap=after_gap, fence=language)
        after_gap = not text.strip()


def _plain_line(line: Line, report: Report, keeps_markup: bool) -> Iterator[Line]:
    source = INVISIBLE.sub("", BLOCK_ID.sub("", line.text) if line.heading else line.text).strip()
    if bullet := BULLET.match(source):
        line, source = replace(line, bulleted=True, depth=line.depth or 1), source[bullet.end() :]
    box = BOX.match(source)
    words = source[box.end() :] if box else source
    text = plain(words).replace("\n", " ")
    if re.search(r"[^\s,;|\"=_*:-]", text):
        yield replace(line, text=text, linked=plain(words, links=True) if "[[" in words else "")
    elif keeps_markup and re.search(r"\w", source):
        yield replace(line, text=source)
    elif re.search(r"\w", source):
        report.skip(line.number, "it is only markup")


def plain(source: str, *, links: bool = False) -> str:
    """What a Markdown reader shows for one line or cell."""
    source = re.sub(r"[^\S\t]+", " ", source if links else without_wiki_links(source))
    if not MARKED.search(source):
        return source.strip()
    pieces, kept = [""], []
    for token in _inline.parseInline(re.sub(r"<br ?/?>", "\n", source))[0].children or ():
        if token.type in ("em_open", "strong_open"):
            is_in_a_word = pieces[-1][-1:].isalnum()  # 2*3*4 is arithmetic
            kept.append(token.markup if is_in_a_word else "")
            pieces.append(kept[-1])
        elif token.type in ("em_close", "strong_close"):
            pieces.append(kept.pop())
        else:
            pieces.append("\n" if token.type.endswith("break") else token.content)
    return "".join(pieces).strip()


def without_wiki_links(text: str) -> str:
    """An embed keeps its marks, by which its file's name is kept from players."""
    return WIKI_LINK.sub(
        lambda link: f"![[{link['target']}]]" if link["embed"] else words_of(link), text
    )


def _table(
    tokens: Iterator[Token], lines: list[str], columns: tables.Columns | None, report: Report
) -> Iterator[Line | Row | None]:
    records = list(_table_records(tokens, lines))
    titles = records[0].filled
    # A table of labels and values has data, or nothing, where a header would be.
    is_labels = not titles or any(re.fullmatch(r"[-+−]?\d+|.*\?", title) for title in titles)
    if columns and not is_labels and not _is_labelled(records, columns):
        yield None
        yield from tables.read_table(records, columns, report)
        return
    for record in records:
        if record.filled:
            yield Line(record.line, "\t".join(record.filled), after_gap=record is records[0])


def _is_labelled(records: list[tables.Record], columns: tables.Columns) -> bool:
    """`| Name | Oswin |` above `| DX | 13 |`"""
    label, *values = records[0].cells
    is_pair = len(values) == 1 and label in columns.titles and values[0] not in columns.titles
    return is_pair and all(record.cells[0] in columns.titles for record in records[1:2])


def _table_records(tokens: Iterator[Token], lines: list[str]) -> Iterator[tables.Record]:
    """Splits each row again, because the parser drops cells that are past the last column."""
    for token in tokens:
        if token.type == "table_close":
            return
        if token.type == "tr_open" and token.map:
            number = token.map[0] + 1
            source = without_wiki_links(lines[number - 1]).lstrip("> \t").rstrip()
            cells = CELL_END.split(re.sub(r"^\||(?<!\\)\|$", "", source))
            is_text = len(cells) == 1
            yield tables.Record(number, number, [plain(cell) for cell in cells], is_text)


def as_markdown(text: str) -> str:
    """Text that a Markdown reader shows as it was typed, line breaks included."""
    lines = (MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    return "  \n".join(re.sub(r"^(\d+)([.)])", r"\1\\\2", line) for line in lines)


def split_label(text: str, labels: Names[str]) -> tuple[str | None, str]:
    """`Class: Bard` as its column and its words, or None and the whole text."""
    label = LABEL.match(text)
    column = label and labels.get(label[1])
    return (column, text[label.end() :].strip()) if label and column else (None, text)


def is_prose(text: str) -> bool:
    """A sentence, as against a name or a title."""
    return len(text.split()) > 8 or text.endswith((".", "!", ",", ";"))


def skip_title(line: Line, report: Report, *, is_first: bool = False) -> None:
    """For a line that is no entry. It is a problem unless it is plainly a title."""
    if line.fence == PROPERTIES:
        report.skip(line.number, "it is one of the note's properties")
    elif line.heading or (line.text.endswith(":") and not is_prose(line.text)):
        report.skip(line.number, "it is a heading")
    elif line.above_table or (is_first and not line.bulleted and not is_prose(line.text)):
        report.skip(line.number, "taken for a title")
    else:
        report.problem(line.number, f"{quoted(line.text)} belongs to nothing that can be imported.")
