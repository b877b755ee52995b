import atexit
import os
import shutil
import tempfile

# Set before the real settings load, so that no test can reach someone's campaigns.
os.environ["ROLLKEEPER_DATA"] = tempfile.mkdtemp(prefix="rollkeeper-tests-")
atexit.register(shutil.rmtree, os.environ["ROLLKEEPER_DATA"], ignore_errors=True)

from rollkeeper.settings import *  # noqa: F403
from rollkeeper.settings import DATA_FOLDER, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# A connection that a server's thread kept open would stop the test database from being dropped.
DATABASES["default"]["CONN_MAX_AGE"] = 0

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because threads must contend for the lock as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}
