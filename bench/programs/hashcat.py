"""hashcat's own benchmark, which checks each kernel against a known answer before it times it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from .items import Item, Measurement, ProcessTimer, Session

HASHES = 1e6


def private_copy(folder: Path) -> Path:
    """Outside /usr/bin, hashcat looks for its data and keeps its cache beside itself."""
    command, installed = folder / "hashcat", Path(os.environ["HASHCAT_PREFIX"])
    if not command.exists():
        shutil.copy(installed / "bin" / "hashcat", command)
        for path in (installed / "share" / "hashcat").iterdir():
            (folder / path.name).symlink_to(path)
    return command


def item(mode: int) -> Item:
    def measure(session: Session) -> Measurement:
        command = [str(private_copy(session.folder)), "-b", "-D1", "--force", "-O", "--machine-readable", f"-m{mode}"]
        timer = ProcessTimer(session)
        process = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
        whole, factor = timer.stop()
        output = process.stdout + process.stderr
        speed = re.search(rf"^1:{mode}:.*:([1-9]\d*)$", output, re.MULTILINE)
        if process.returncode != 0 or not speed or "self-test failed" in output:
            raise RuntimeError(output)
        return Measurement(factor * HASHES / int(speed[1]), np.empty(0), whole=whole)

    return measure


ITEMS = {
    "bcrypt": item(3200),
    "keepass": item(13400),
    "md5": item(0),
    "pbkdf2-sha256": item(10900),
    "sha3-256": item(17400),
}
