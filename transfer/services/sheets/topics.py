"""A skill's specialization or subfields, from the words for them."""

import re

from characters.models import Skill, Subfield, TopicChoice
from transfer import limits
from transfer.services.reading.cells import short_name, split_list
from transfer.services.reading.report import Row
from transfer.services.reading.subfield_names import SubfieldNames
from transfer.services.sheets.exporting import AND

OPENER = re.compile(r"[:\[(]| [-–—] ")
CLOSERS = {"[": "]", "(": ")"}
BRACKETED_PAIR = re.compile(r"\[(.*)\] and \[(.*)\]")


def read_topics(row: Row, skill: Skill, words: str) -> list[TopicChoice]:
    if not words:
        return []
    if skill.type:  # one to a skill, so a comma is part of it
        return [_typed(name) for name in split_list(words, lambda name: True, limits.LIST_ITEMS)]
    names = SubfieldNames(skill.name, skill.subfields.all())
    topics = []
    for item in split_list(words, names.__contains__, limits.LIST_ITEMS):
        parts = AND.split(item.removeprefix("and "))
        several = [_topic(names, part) for part in parts]
        # `making and detecting forgeries` is one subfield, and `forests and plants` two.
        is_one = item in names or (re.fullmatch(r"\w+ing", parts[0]) and parts[0] not in names)
        if not is_one and all(several) and len(set(several)) == len(several) > 1:
            topics += several
        elif topic := _topic(names, item):
            topics.append(topic)
        elif skill.useless:
            topics.append(_typed(item))
        else:
            name, *subject = OPENER.split(item, maxsplit=1)
            if subfield := row.find(names, name.strip()):
                topics.append(_with_subjects(subfield, "".join(subject).strip(" ])")))
    return list(filter(None, topics))


def _topic(names: SubfieldNames, words: str) -> TopicChoice | None:
    """`forests`, `a nation: Ur`, `a nation (Ur)`, `two psychic bloodlines: Ash and Elm`"""
    if words in names.exact:
        return TopicChoice(names.exact[words])
    splits = [(words[: opener.start()].strip(), opener) for opener in OPENER.finditer(words[:200])]
    # A name may itself hold a colon or a bracket, so one spelt exactly goes first.
    for name, opener in sorted(splits[:8], key=lambda split: split[0] not in names.exact):
        if subfield := names.worded(name):
            subjects = words[opener.end() :].strip().removesuffix(CLOSERS.get(opener[0], ""))
            return _with_subjects(subfield, subjects)
    subfield = names.worded(words)
    return TopicChoice(subfield) if subfield else None


def _typed(name: str) -> TopicChoice:
    return TopicChoice(subjects=(short_name(name),))


def _with_subjects(subfield: Subfield, words: str) -> TopicChoice:
    if subfield.subjects < 2:
        return TopicChoice(subfield, (short_name(words),) if words else ())
    pair = BRACKETED_PAIR.fullmatch(words)
    return TopicChoice(
        subfield, tuple(map(short_name, pair.groups() if pair else AND.split(words)))
    )
