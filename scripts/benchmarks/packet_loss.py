#!/usr/bin/env python3
"""Measures perception delay and overhead on TCP, TLS and QUIC, with and without packet loss.

A scratch world and its bots run in two new network namespaces. The only way between them is a pair
of TUN devices, whose packets this script delays, drops and counts, so it needs no netem.
It needs root, ip and openssl.
"""
import argparse
import collections
import contextlib
import fcntl
import json
import os
import random
import secrets
import select
import shutil
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import threading
import time

BIN = os.path.join(os.path.dirname(os.path.realpath(__file__)), "..", "..", "bin")
SERVER_ADDRESS, BOTS_ADDRESS = "10.213.1.1", "10.213.1.2"
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000
MAX_PACKET_BYTES = 1500
IDLE_WAIT_S = 0.1
WARMUP_S = 5
PATIENCE_S = 120
BOTS_WERE_THE_BOTTLENECK = 3
COLUMNS = ("Transport", "Loss", "p50 ms", "p90 ms", "p99 ms", "Frames B/s", "Down B/s",
           "Up B/s", "Packets/s", "Server cores", "Dropped", "Mismatches")


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class Host:
    """A network namespace whose one interface, besides loopback, is a TUN device."""

    def __init__(self, cleanup, role, address):
        namespace = "mv%d%s" % (os.getpid(), role)
        self.prefix = ["ip", "netns", "exec", namespace]
        run("ip", "netns", "add", namespace)
        cleanup.callback(run, "ip", "netns", "delete", namespace)
        self.device = os.open("/dev/net/tun", os.O_RDWR)
        cleanup.callback(os.close, self.device)
        fcntl.ioctl(self.device, TUNSETIFF,
                    struct.pack("16sH22x", namespace.encode(), IFF_TUN | IFF_NO_PI))
        run("ip", "link", "set", namespace, "netns", namespace)
        run("ip", "-n", namespace, "address", "add", address + "/24", "dev", namespace)
        run("ip", "-n", namespace, "link", "set", namespace, "txqueuelen", "10000", "up")
        run("ip", "-n", namespace, "link", "set", "lo", "up")


class Wire(threading.Thread):
    """Carries packets between two hosts. What it drops is counted too, since it was sent."""

    def __init__(self, server, bots, round_trip_ms, loss_percent):
        super().__init__()
        self.ways = {server.device: ("down", bots.device), bots.device: ("up", server.device)}
        self.one_way_s = round_trip_ms / 2000
        self.loss_share = loss_percent / 100
        self.counts_by_second = collections.defaultdict(collections.Counter)
        self.stopping = False

    def run(self):
        dice = random.Random(1)
        in_flight = collections.deque()
        while not self.stopping:
            wait_s = max(0, in_flight[0][0] - time.monotonic()) if in_flight else IDLE_WAIT_S
            readable = select.select(list(self.ways), [], [], wait_s)[0]
            now_s = time.monotonic()
            for device in readable:
                packet = os.read(device, MAX_PACKET_BYTES)
                way, onward = self.ways[device]
                counts = self.counts_by_second[int(now_s)]
                counts[way] += len(packet)
                counts["packets"] += 1
                if dice.random() >= self.loss_share:
                    in_flight.append((now_s + self.one_way_s, onward, packet))
            while in_flight and in_flight[0][0] <= now_s:
                _, onward, packet = in_flight.popleft()
                os.write(onward, packet)

    def stop(self):
        self.stopping = True
        self.join()

    def per_second(self, name):
        """The median, which leaves out the seconds of logging in and out."""
        return statistics.median(counts[name] for counts in self.counts_by_second.values())


class Bench:
    def __init__(self, cleanup, options):
        self.options = options
        self.folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        self.server = Host(cleanup, "s", SERVER_ADDRESS)
        self.bots = Host(cleanup, "b", BOTS_ADDRESS)
        self.key = secrets.token_hex()
        self.pem = os.path.join(self.folder, "server.pem")
        # An empty MV_COMMON keeps the user's own settings and database out of it.
        self.environment = dict(
            os.environ, MV_VAR=self.folder, MV_COMMON=self.folder, MV_BOT_KEY=self.key)
        subprocess.run(
            "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()
            + ["-subj", "/CN=bench", "-addext", "subjectAltName=IP:" + SERVER_ADDRESS,
               "-keyout", self.pem, "-out", self.pem], check=True, capture_output=True)

    @contextlib.contextmanager
    def world(self, transport):
        command = self.server.prefix + [os.path.join(BIN, "multiverse.sh"), "-w", "emptyworld"]
        settings = ["bind_address=" + SERVER_ADDRESS, "bot_key=" + self.key, "perceiver_range=1000"]
        if transport != "tcp":
            settings.append("tls_certificate=" + self.pem)
        for setting in settings:
            command += ["-P", setting]
        process = subprocess.Popen(command + ["--foreground", "start"], env=self.environment,
                                   stdout=subprocess.PIPE, text=True)
        try:
            if not any("is ready" in line for line in process.stdout):
                sys.exit("The world did not start")
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield
        finally:
            process.terminate()
            process.wait()

    def measure(self, transport, loss_percent):
        options = self.options
        summary = os.path.join(self.folder, "%s-%g.json" % (transport, loss_percent))
        command = self.bots.prefix + [
            os.path.join(BIN, "multisimple.sh"), str(options.bots), "--login", SERVER_ADDRESS,
            "--warmup", str(WARMUP_S), "--duration", str(options.seconds), "--json", summary,
            "--seed", "1", "--transport", "quic" if transport == "quic" else "tcp"]
        if transport != "tcp":
            command += ["--tls-ca", self.pem]
        wire = Wire(self.server, self.bots, options.round_trip_ms, loss_percent)
        wire.start()
        try:
            bots = subprocess.run(command, env=self.environment, capture_output=True, text=True,
                                  timeout=options.seconds + PATIENCE_S)
        finally:
            wire.stop()
        if bots.returncode:
            sys.stderr.write(bots.stdout + bots.stderr)
        if bots.returncode == BOTS_WERE_THE_BOTTLENECK or not os.path.exists(summary):
            sys.exit("The run says nothing about the transport")
        with open(summary) as file:
            figures = json.load(file)
        return (
            [transport, "%g%%" % loss_percent]
            + [cell(figures["delay_p%d_ms" % percentile]) for percentile in (50, 90, 99)]
            + [cell(figures["bytes_per_client_s"])]
            + [cell(wire.per_second(name) / options.bots) for name in ("down", "up", "packets")]
            + [cell(figures["server_cores"], "%.2f")]
            + [cell(figures["dropped"]), cell(figures["mismatches"])])


def cell(figure, pattern="%.0f"):
    return "" if figure is None else pattern % figure


def print_row(cells):
    sys.stdout.write("| %s |\n" % " | ".join(cells))
    sys.stdout.flush()


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--bots", type=int, default=50, help="walkers, all in view")
    parser.add_argument("--seconds", type=int, default=20, help="measured, for each row")
    parser.add_argument("--round-trip-ms", type=float, default=40, help="of the wire")
    parser.add_argument("--loss", type=float, nargs="+", default=[0, 2], help="percent, each way")
    parser.add_argument("--transports", nargs="+", choices=["tcp", "tls", "quic"],
                        default=["tcp", "tls", "quic"], help="to compare")
    options = parser.parse_args()
    if options.bots < 2 or options.seconds < 1 or options.round_trip_ms < 0:
        parser.error("it takes at least 2 bots, 1 second and a round trip of 0")
    if not all(0 <= percent < 100 for percent in options.loss):
        parser.error("--loss takes percentages from 0 to below 100")
    if os.geteuid() != 0 or not all(map(shutil.which, ["ip", "openssl"])):
        parser.error("it needs root, ip and openssl")
    return options


def main():
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The launchers build on first use, which they cannot do without the network.
    run("bash", "-c", 'source "$0" && mv_build server && mv_build simpleclient',
        os.path.join(BIN, "common.sh"))
    with contextlib.ExitStack() as cleanup:
        bench = Bench(cleanup, options)
        print_row(COLUMNS)
        print_row(["---"] * len(COLUMNS))
        for transport in options.transports:
            with bench.world(transport):
                for loss_percent in options.loss:
                    print_row(bench.measure(transport, loss_percent))


if __name__ == "__main__":
    main()
