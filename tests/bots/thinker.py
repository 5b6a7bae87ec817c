"""Bots for the tests and the benchmark that think for long. The first argument names one."""

import os
import sys
import threading
import time

from habits import Player, turn

STEERING_TICK = 0.05


def think(seconds):
    """Works for about that long on an ordinary core, without reading a clock."""
    for _ in range(int(seconds * 5e7)):
        pass


def repeat(action, rest):
    def loop():
        while True:
            action()
            time.sleep(rest)

    threading.Thread(target=loop, daemon=True).start()


def steer(*background):
    player = Player()
    for number in player.batches():
        if number == 1:
            for action, rest in (*background, (lambda: player.send(b"STOP\r\n"), STEERING_TICK)):
                repeat(action, rest)


def planner():
    steer((lambda: think(0.3), 0.1))


def sleepers():
    steer(*((lambda: None, 0.01 + i / 1e5) for i in range(50)))


def search(budget="0.1"):
    player = Player()
    for _ in player.batches():
        end = time.monotonic() + float(budget)
        rounds = 0
        while time.monotonic() < end:
            think(0.001)
            rounds += 1
        player.send(b"ROTATE {Amount %d}\r\nSTOP\r\n" % rounds)


def slow_mate():
    def play_slowly(player):
        for _ in player.batches():
            think(0.4)

    quick = Player("Quick")
    threading.Thread(target=play_slowly, args=(Player("Slow"),), daemon=True).start()
    for _ in quick.batches():
        quick.send(b"STOP\r\n")


def skipper():
    """Like Pogamut, it reads on one thread, and skips the batches that come while it thinks."""
    has_batch = threading.Event()

    def take_turn():
        has_batch.wait()
        has_batch.clear()
        think(0.4)

    repeat(take_turn, 0)
    for _ in Player().batches():
        has_batch.set()


def team_start():
    """Like Pogamut, it sends an early CONF, and sets up a team-mate once it has had batches."""
    player = Player()
    player.send(b"CONF {Name Py}\r\n")
    repeat(lambda: None, 0.01)
    for number in player.batches():
        if number == 10:
            think(0.2)


def slow(seconds):
    player = Player()
    for _ in player.batches():
        think(float(seconds))
        player.send(turn())


def burn(seconds, place="here"):
    """Takes that much CPU time for each batch on any machine: here, or in a thread or a child."""

    def used():
        with open("/proc/thread-self/schedstat") as times:
            return int(times.read().split()[0]) / 1e9

    def work():
        end = used() + float(seconds)
        while used() < end:
            think(0.0001)

    player = Player()
    for _ in player.batches():
        if place == "thread":
            thread = threading.Thread(target=work)
            thread.start()
            thread.join()
        elif place == "here":
            work()
        elif os.fork() == 0:
            work()
            os._exit(0)
        else:
            os.wait()
        player.send(b"STOP\r\n")


def load():
    """Works for long before it joins, and after the close."""
    player = Player()
    think(1)
    player.play()
    think(1)


def race():
    """Sends how far its planner has got, which only the scheduler decides."""
    progress = [0]

    def plan():
        while True:
            progress[0] += 1

    player = Player()
    for number in player.batches():
        if number == 1:
            threading.Thread(target=plan, daemon=True).start()
        player.send(b"ROTATE {Amount %d}\r\n" % progress[0])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
