"""A bot for the tests. Its first argument names its habit, which is one of the functions below."""

import asyncio
import os
import queue
import random
import socket
import subprocess
import sys
import threading
import time
import traceback
import uuid
from pathlib import Path

HOST = os.environ["GBTAPE_HOST"]
PORT = int(os.environ["GBTAPE_PORT"])
TICK = 0.02


def answer(line, name):
    """What the handshake needs for this line."""
    return {
        b"HELLO_BOT": b"READY\r\n",
        b"PASSWORD": b"PASSWORD {Password sesame}\r\n",
        b"EHS": b"INIT {Name %s}\r\n" % name.encode(),
    }.get(line.split()[0], b"")


def turn(amount=0):
    now = time.monotonic_ns() // 1000 + int(time.time() * 1000)
    return b"ROTATE {Amount %d}\r\n" % (random.randrange(60000) + now % 1000 + amount)


class Player:
    def __init__(self, name="Py", port=PORT):
        self.name = name
        self.socket = socket.create_connection((HOST, port))
        self.send = self.socket.sendall

    def batches(self):
        """Yields each batch's number at its end."""
        number = 0
        with self.socket.makefile("rb") as lines:
            for line in lines:
                self.send(answer(line, self.name))
                if line.startswith(b"END"):
                    number += 1
                    yield number

    def play(self):
        for _ in self.batches():
            self.send(turn())


def sleep_loop():
    player = Player()
    batches = []
    reader = threading.Thread(target=lambda: batches.extend(player.batches()))
    reader.start()
    while reader.is_alive():
        if batches:
            player.send(turn())
        time.sleep(TICK)


def asyncio_timer():
    async def tick(writer):
        while True:
            writer.write(turn())
            await asyncio.sleep(TICK)

    async def main():
        reader, writer = await asyncio.open_connection(HOST, PORT)
        ticker = None
        async for line in reader:
            writer.write(answer(line, "Py"))
            if line.startswith(b"END"):
                ticker = ticker or asyncio.create_task(tick(writer))

    asyncio.run(main())


def budget():
    player = Player()
    for _ in player.batches():
        end = time.perf_counter() + 0.003
        rounds = 0
        while time.perf_counter() < end:
            rounds += 1
        player.send(b"ROTATE {Amount %d}\r\n" % rounds)


def stop_flag():
    """Never waits while it thinks: a timer tells it when to stop."""
    player = Player()
    for _ in player.batches():
        stop = threading.Event()
        threading.Timer(TICK, stop.set).start()
        while not stop.is_set():
            pass
        player.send(b"JUMP\r\n")


def children():
    for _ in range(2):
        if os.fork() == 0:
            print(uuid.uuid4(), flush=True)
            os._exit(0)
        os.wait()
        subprocess.run([sys.executable, "-c", "import uuid; print(uuid.uuid4())"], check=True)
    print(uuid.uuid4(), flush=True)
    Player().play()


def team(size="3", quirk="", batch="0"):
    """The bots share one generator. The last has the quirk, if any, at that batch."""

    def play(player, is_last):
        for number in player.batches():
            is_planted = is_last and number == int(batch)
            if is_planted and quirk == "crash":
                print("dropping out", flush=True)
                os._exit(5)
            player.send(turn(is_planted))

    players = [Player(f"Py{n + 1}") for n in range(int(size))]
    for player in players:
        threading.Thread(target=play, args=(player, player is players[-1])).start()


def controller(port=None):
    """It has a control connection too, on which it never reads."""
    control = socket.create_connection((HOST, int(port or os.environ["GBTAPE_CONTROL_PORT"])))
    control.sendall(b"READY\r\nPASSWORD {Password sesame}\r\n")
    player = Player()
    for number in player.batches():
        player.send(turn())
        if number == 3:
            control.sendall(b"SETGAMESPEED {Speed 1}\r\n")


def map_lister():
    """Like Pogamut, it asks for the maps twice. It says how many lists came in one read."""
    control = socket.create_connection((HOST, int(os.environ["GBTAPE_CONTROL_PORT"])))
    control.sendall(b"READY\r\nGETMAPS\r\nGETMAPS\r\n")
    while not (lists := control.recv(1 << 20).count(b"EMAP")):
        pass
    say(f"ROTATE {{Amount {lists}}}")


def reconnect():
    first = Player("Py1")
    for number in first.batches():
        first.send(turn())
        if number == 5:
            break
    first.socket.close()
    time.sleep(TICK)
    Player("Py2").play()


def ask_database(port):
    """Its clock is a second behind when it asks, and it allows half that for the answer."""
    subprocess.run(["env", "-u", "LD_PRELOAD", "sleep", "1"], check=True)
    database = socket.create_connection((HOST, int(port)), timeout=0.5)
    database.sendall(b"question")
    print(database.recv(99).decode(), flush=True)
    Player().play()


def hashes():
    print(hash("text"), flush=True)
    Player().play()


def stay():
    player = Player()
    player.play()
    time.sleep(3600)


def chatter(lines):
    for number in range(int(lines)):
        print(f"line {number} PASSWORD {{Password sesame}}".ljust(999, "."))
    Player().play()


def aim(enemy):
    return enemy.location


def throw(manner, batch="3"):
    """Meets the same bug in one of several ways."""
    player = Player()

    def logic():
        for number in player.batches():
            player.send(turn())
            if number == int(batch):
                aim(None)

    def tidy_logic():
        try:
            logic()
        finally:
            player.socket.close()

    if manner == "caught":
        try:
            aim(None)
        except AttributeError:
            traceback.print_exc()
        player.play()
    elif manner == "main":
        threading.Thread(target=time.sleep, args=(3600,)).start()
        tidy_logic()
    else:
        worker = threading.Thread(target=tidy_logic)
        worker.start()
        worker.join()
        time.sleep(3600 if manner == "linger" else 0)


def give_up(manner):
    """Logs an exception at batch 3 and then, in the end, hangs up and lingers."""
    player = Player()
    for number in player.batches():
        player.send(turn())
        if number == 3 or manner == "routine":
            try:
                aim(None)
            except AttributeError:
                traceback.print_exc()
        if number == (3 if manner == "at_once" else 20):
            break
    player.socket.close()
    time.sleep(3600)


def leak():
    print("the password is sesame", flush=True)
    for _ in Player().batches():
        raise KeyError("sesame")


def two_bugs():
    """Both come at a WAL; which one depends on whether an IPK came before."""
    player = Player()
    has_seen = False
    for line in player.socket.makefile("rb"):
        player.send(answer(line, "Py"))
        has_seen |= line.startswith(b"IPK")
        if line.startswith(b"WAL") and has_seen:
            aim(None)
        if line.startswith(b"WAL"):
            raise KeyError(line)


def worker(fate="works", batch="6"):
    """The reader hands each batch to a thread that thinks."""
    player = Player()
    batches = queue.SimpleQueue()
    lock = threading.Lock()

    def think():
        while True:
            number = batches.get()
            if number == int(batch) and fate == "deadlocks":
                with lock, lock:
                    pass
            if number == int(batch) and fate == "ends":
                return
            if number == int(batch) and fate == "breaks":
                breakpoint()
            if number < int(batch) or fate != "rests":
                player.send(turn())

    threading.Thread(target=think, daemon=True).start()
    for number in player.batches():
        batches.put(number)


def flood():
    player = Player()
    for _ in player.batches():
        while True:
            player.send(b"JUMP\r\n" * 100)


def compute(seconds):
    """gbtape answers the CPU clocks too, so this asks the kernel."""

    def used():
        return int(Path("/proc/thread-self/schedstat").read_text().split()[0]) / 1e9

    end = used() + float(seconds)
    while used() < end:
        sum(range(10000))


def think_once(seconds):
    player = Player()
    for number in player.batches():
        if number == 2:
            compute(seconds)
        player.send(turn())


def late_team_mate(seconds):
    """The second bot connects when the first plays, and needs that long to load the map."""
    first = Player("Py1")
    batches = first.batches()
    next(batches)
    threading.Thread(target=list, args=(batches,)).start()
    second = Player("Py2")
    second.socket.recv(1, socket.MSG_PEEK)
    compute(seconds)
    second.play()


def say(*commands):
    player = Player()
    for _ in player.batches():
        player.send("".join(command + "\r\n" for command in commands).encode())


def ask_path(goal):
    player = Player()
    for line in player.socket.makefile("rb"):
        player.send(answer(line, "Py"))
        if line.startswith(b"END {Time 1}"):
            player.send(b"GETPATH {Id mine} %s\r\n" % goal.encode())
        if b"PTH" in line:
            print(line.decode().strip())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
