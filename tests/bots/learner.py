"""Bots for the tests that keep state in files. The first argument names one of the functions."""

import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import uuid
from pathlib import Path

from habits import Player


def play(knowledge):
    player = Player()
    for _ in player.batches():
        player.send(b"ROTATE {Amount %d}\r\n" % knowledge)


def count(name):
    path = Path(name).expanduser()
    return int(path.read_text()) if path.exists() else 0


def overwrite(name="state.txt"):
    known = count(name)
    play(known)
    Path(name).expanduser().write_text(str(known + 1))


def at_home():
    overwrite("~/state.txt")


def replace():
    """Saves through a file in $TMPDIR."""
    known = count("state.txt")
    play(known)
    with tempfile.NamedTemporaryFile("w", delete=False) as draft:
        draft.write(str(known + 1))
    os.replace(draft.name, "state.txt")


def append():
    with open("state.txt", "a") as history:
        history.write("1")
    play(len(Path("state.txt").read_text()))


def move():
    os.rename("state.txt", "old.txt")
    known = count("old.txt")
    Path("state.txt").write_text(str(known + 1))
    play(known)


def database():
    with sqlite3.connect("state.sqlite") as games:
        games.execute("CREATE TABLE IF NOT EXISTS game (id)")
        games.execute("INSERT INTO game VALUES (1)")
    play(games.execute("SELECT count(*) FROM game").fetchone()[0])


def folder():
    is_new = not os.path.exists("saves")
    os.makedirs("saves/deep", exist_ok=True)
    Path("saves/deep", uuid.uuid4().hex).touch()
    play(is_new * 100 + len(os.listdir("saves/deep")))


def crash_untrained():
    known = count("state.txt")
    for _ in Player().batches():
        Path("state.txt").write_text("1")
        if known == 0:
            raise KeyError("untrained")


def rewrite(*names):
    for name in names:
        Path(name).write_bytes(Path(name).read_bytes() + b" ")
    with open("bot.log", "a") as log:
        log.write("played\n")
    play(0)


def destroy():
    shutil.rmtree("data")
    os.remove(Path("~/notes.txt").expanduser())
    Path("state.txt").write_text("lost")
    Path("bot.log").write_text("played\n")
    os.mkdir(os.path.join(os.environ["TMPDIR"], "scratch"))
    play(0)


def ask():
    with socket.socket(socket.AF_UNIX) as model:
        model.connect("model.socket")
        print(model.recv(99).decode(), flush=True)
    play(0)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
