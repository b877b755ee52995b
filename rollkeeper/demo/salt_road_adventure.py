"""What the GM of The Salt Road prepared. Nothing here rolls a die."""

from campaign.services.campaigns import set_cover
from rollkeeper.demo.drawings import dunes, route_map, silhouette
from rollkeeper.demo.stage import Stage
from story.services.attachments import attach
from story.services.handouts import create_handout
from story.services.mysteries import create_mystery
from story.services.portraits import replace_portrait
from story.services.scenes import create_adventure

PANS = """\
Nine wagons, white ground and no shade until evening. Dray counts the water twice a day.

> Far behind you, something pale keeps the same pace as the last wagon."""

WELL = """\
> A squat tower, a well with a new padlock, and tracks all round it that nobody wants to look at.

The padlock is Lockpicking at −2. The storm arrives at **sunset**, whatever they are doing.

- [ ] The well-keeper has been paid to say that the well is dry."""

TUNNEL = """\
Cool air, and the first water in six days. The White Rider is waiting here, unarmed.

She led the last caravan, and has come back to see that this one does *not* go the same way."""

ORDERS = """\
Captain,

Bitter Well is to stay locked until the price of water reaches **three marks**. Any wagon that \
cannot pay may be left.

*For the Salt Guild*"""


def write(stage: Stage) -> None:
    gm, dray, rider = stage.gm, stage.cast["Captain Dray"], stage.cast["The White Rider"]
    set_cover(gm, dunes())
    replace_portrait(gm, dray, silhouette("#d8b98a"))
    replace_portrait(gm, rider, silhouette("#dfe3e6"))
    tower = stage.fact(
        "Who raised the tower at Bitter Well?",
        "History",
        kind="fact",
        subjects=["wars"],
        answer="Dwarf sappers, as a signal post in the Brine War. A tunnel runs from its cellar.",
        clue="The stones are cut for short arms.",
        lead="The well-keeper's mother remembers it being built.",
        falsehood="Something about elves, and a treaty.",
    )
    tracks = stage.fact(
        "What left the three-toed tracks?",
        "Creature Lore",
        "Naturalist",
        kind="fact",
        modifier=-1,
        answer="A salt basilisk. It hunts at dawn, and cannot see what stands still.",
        clue="It is a reptile, and heavier than a horse.",
    )
    who = stage.fact(
        "Who is the White Rider?", "Mythos Lore", "Spirit Lore", kind="fact", modifier=-3
    )
    route = route_map(
        ("Last Gate", 80, 320),
        ("The pans", 240, 240),
        ("Dry Ford", 380, 290),
        ("Bitter Well", 540, 110),
    )
    chart = create_handout(gm, "Dray's map of the road", picture=route)
    orders = create_handout(gm, "The Guild's sealed orders", ORDERS)
    storm = stage.prepare_check(
        "Keep your feet in the sandstorm", "", ("HT", {"difficulty": "Complex"})
    )

    attach(gm, route_map(("Town", 80, 310), ("Well", 300, 180), ("Pans", 550, 110)), "road.webp")
    stage.page(
        "The Guild",
        "group",
        shown=True,
        role="Owns the wells",
        description="Sells water by the cup, all along the road.\n\n![[road.webp]]",
        gm_notes="Would rather lose a caravan than lower a price.",
    )
    adventure = create_adventure(
        gm, "Bitter Well", "Six days of water, nine days of road, and somebody following."
    )
    stage.scene(adventure, "Out on the pans", PANS, dray, chart, played=True)
    stage.scene(
        adventure, "The locked well", WELL, tower, tracks, who, dray, orders, storm, pinned=True
    )
    stage.scene(adventure, "Under the tower", TUNNEL, rider, who)
    create_mystery(gm, "There is water under the tower", [tower, orders])
    create_mystery(gm, "The White Rider means them no harm", [who])
