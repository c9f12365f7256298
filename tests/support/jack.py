"""A private JACK server on the dummy driver."""
import fcntl
import os

from support.product import JACK_SERVER, RATE, wait_for


class JackServer:
    def __init__(self, product):
        self.product, self.process = product, None

    def __enter__(self):
        # Two runs that share /dev/shm take turns with the name.
        self.lock = open(f"/dev/shm/{JACK_SERVER}-{os.getuid()}.lock", "w")
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        return self

    def __exit__(self, *_):
        self.product.stop_all()
        self.lock.close()

    def start(self, rate=RATE, period=1024, synchronous=False):
        self.process = self.product.start("jackd", "--name", JACK_SERVER, "--timeout", 5000,
                                          *(["--sync"] if synchronous else []),
                                          "-d", "dummy", "--rate", rate, "--period", period)
        self.await_port("system:playback_1")
        return self

    def ports(self, *options):
        # On a busy machine jackd now and then turns a new client away.
        for _ in range(3):
            done = self.product.run("jack_lsp", *options, timeout=30)
            if done.returncode == 0:
                break
        return done.stdout

    def await_port(self, name):
        wait_for(lambda: name in self.ports(), f"the port {name}")

    def daemon(self, *options, **setup):
        """A live daemon that has joined this server, which is started if need be."""
        if not self.process:
            self.start()
        daemon = self.product.daemon(*options, **setup)
        wait_for(lambda: daemon.client.status().at("/report/jack").column() == ["running"], "JACK's first period")
        return daemon
