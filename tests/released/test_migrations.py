from hashlib import sha256
from pathlib import Path

from tests.hosting.installation import CHECKOUT

RELEASED = Path(__file__).with_name("migrations.sha256")


def test_a_released_migration_is_never_edited():
    """Databases have run these already, so an edit would never reach them. Add a new migration."""
    for line in RELEASED.read_text(encoding="utf-8").splitlines():
        digest, path = line.split()
        source = (CHECKOUT / path).read_text(encoding="utf-8")
        assert sha256(source.encode()).hexdigest() == digest, path
