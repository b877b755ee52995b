"""NPCs who are made from a sentence of the GM's notes."""

from campaign.models import Member
from characters.models import Character
from characters.services.npcs import create_npc
from rulebook.refusal import Refusal
from story.services.gm_text import add_to_notes
from story.services.names import PageNames
from story.services.permissions import preparing


def npc_named(gm: Member, name: str) -> Character | None:
    if not (page_id := PageNames(gm).page_named(name)):
        return None
    return Character.objects.known_to(gm).filter(id=page_id, player=None).first()


def write_up_npc(gm: Member, name: str, role: str, gm_notes: str) -> Character:
    """One who exists already only gains notes, since players may be able to read their role."""
    with preparing(gm):
        if not (npc := npc_named(gm, name)):
            return create_npc(gm, name, role=role, gm_notes=gm_notes)
        is_said = role.lower() in f"{npc.role} {gm_notes}".lower()
        if not add_to_notes(npc, "gm_notes", gm_notes if is_said else f"{role}\n\n{gm_notes}"):
            raise Refusal(f"Your notes on {npc} have no room for this.")
        npc.save(update_fields=["gm_notes"])
        return npc
