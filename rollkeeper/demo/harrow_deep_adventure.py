"""What the GM of Harrow Deep prepared. Nothing here rolls a die."""

from rollkeeper.demo.drawings import route_map, silhouette
from rollkeeper.demo.stage import Stage
from story.services.attachments import attach
from story.services.handouts import Authenticity, create_handout
from story.services.mysteries import create_mystery
from story.services.portraits import replace_portrait
from story.services.scenes import create_adventure

PITHEAD = """\
Dusk, and the whole town stands at the gate. Six men are under the rock.

> The wheel over the shaft is still turning, with nothing on its rope.

- The lamp room's widow will talk, but **not in front of Grue**.
- Anyone who helps with the digging is trusted afterwards.
- [ ] The cage came up empty an hour before the fall."""

WINDING_HOUSE = """\
> Smoke from the winch, a snapped cable, and a foreman who wants everyone out before the inspector \
comes.

The gantry sways: DC 5 Nature to cross it, or fall for 1d6. Grue is frightened, not cruel. Pressed \
hard, he says that he only *signs* the tallies.

- [ ] The night shift was sent home early."""

ASSAY_OFFICE = """\
Scales under glass, and a stove that is lit although the night is warm.

The Assayer has burned the deeds, but not the blotter. She offers the party **forty crowns** to \
call it an accident."""

NINTH_SHAFT = """\
Green light, from nowhere. The seam hums one note, and every lamp flame leans towards it.

Whoever stays for an hour starts to hum along."""

CERTIFICATE = """\
**Office of the Inspector of Mines**

I have this day gone down all eight levels at Harrow Deep, and found the timbers sound and the \
winding gear as new.

*J. Aldous, Inspector*"""


def write(stage: Stage) -> None:
    gm, grue, assayer = stage.gm, stage.cast["Foreman Grue"], stage.cast["The Assayer"]
    replace_portrait(gm, grue, silhouette("#c9a66b"))
    replace_portrait(gm, assayer, silhouette("#8fb39a"))
    shaft = stage.fact(
        "Why was the ninth shaft sealed?",
        "History",
        kind="useful_fact",
        subjects=["Velmark"],
        answer="The miners broke into a green gem seam, and it sang to them.",
        clue="Nobody died, yet the whole shift was sent away.",
        lead="The widow who keeps the lamp room was there.",
        falsehood="Something to do with flooding.",
    )
    stage.prepared["Where was Grue when the cable went?"] = stage.fact(
        "Where was Grue when the cable went?",
        "People",
        kind="useful_fact",
        answer="In the winding house, alone, with a spanner.",
        clue="Not where he says.",
        lead="Whoever carries the lamps sees everything.",
        falsehood="In the lamp room, counting hooks.",
    )
    winch = stage.fact("Was the winch tampered with?", kind="sabotage")
    owner = stage.fact(
        "Who really owns the mine?",
        "People",
        "Arcana",
        kind="plot_hook",
        answer="The Assayer bought it last winter, through a cousin.",
    )
    cure = stage.fact(
        "What quiets a singing seam?",
        "Supernatural Philosophy",
        kind="critical_detail",
        dc=10,
        subjects=["green"],
        answer="A red gem, held against the rock until both go dark.",
    )
    route = route_map(
        ("The cage", 90, 90), ("Pump room", 250, 150), ("The fall", 330, 300), ("Sealed", 540, 250)
    )
    plan = create_handout(gm, "Map of the eighth level", "Somebody has added the cross.", route)
    forged = Authenticity(
        honest=False, maker=assayer, total=8, truth="Aldous died a month before its date."
    )
    certificate = create_handout(gm, "The safety certificate", CERTIFICATE, authenticity=forged)
    in_code = Authenticity(
        "code", honest=False, total=5, truth="Forty carats a week, by the north cart.", minutes=20
    )
    tallies = create_handout(
        gm, "A page from the foreman's boot", "IIII · X · N · ◇◇◇◇ · 7", authenticity=in_code
    )
    shoring = stage.prepare_check(
        "Shore up the gallery", "an hour", ("Items", {"dc": 6}), ("Nature", {"dc": 8})
    )

    attach(
        gm, route_map(("Gate", 90, 300), ("Lamp room", 260, 140), ("Pit", 520, 220)), "yard.webp"
    )
    stage.page(
        "The lamp room",
        "place",
        shown=True,
        role="Where every shift begins",
        description="A hundred named hooks. Grue counts them himself.\n\n![[yard.webp]]",
        gm_notes="One hook has had its name filed off. It was [[The widow's son]]'s.",
    )
    stage.page(
        "The Velmark Company",
        "group",
        role="Owns the mine, on paper",
        description="Pays on time, and has never been seen.",
        gm_notes="A brass plate and a cousin of the Assayer.",
        other_names=["the Company"],
    )
    adventure = create_adventure(
        gm, "The Singing Seam", "A mine has fallen in, and its owner would like it left that way."
    )
    stage.scene(adventure, "The pithead", PITHEAD, grue, shaft, plan, played=True)
    stage.scene(
        adventure,
        "The winding house",
        WINDING_HOUSE,
        *(winch, shaft, owner, grue, certificate, shoring),
        pinned=True,
    )
    stage.scene(adventure, "The assay office", ASSAY_OFFICE, assayer, owner, certificate, tallies)
    stage.scene(adventure, "The ninth shaft", NINTH_SHAFT, cure)
    collapse = create_mystery(gm, "The collapse was arranged", [winch, certificate], needed=2)
    stage.prepared[collapse.conclusion] = collapse
    create_mystery(gm, "The Assayer is selling the seam", [owner, tallies, shaft], needed=2)
    silence = create_mystery(gm, "The seam can be silenced", [cure])
    stage.prepared[silence.conclusion] = silence
