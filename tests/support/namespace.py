"""Networks and mounts that exist only inside the namespaces that tests/run makes. It is a pytest plug-in too."""
import contextlib
import ctypes
import os
import subprocess

import pytest

from support.skips import not_here

CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000
IS_PRIVATE = bool(os.environ.get("TERRASONG_PRIVATE_NETWORK"))
libc = ctypes.CDLL(None, use_errno=True)


def require_private():
    if not IS_PRIVATE:
        pytest.skip(not_here("needs namespaces of its own, which this kernel or user may not make"))


def in_own_mounts(setup):
    """Words that run a command after a line of shell, in a mount namespace of its own."""
    require_private()
    return ["unshare", "--mount", "sh", "-c", f'{setup} && exec "$@"', "sh"]


def ip(*lines):
    require_private()
    subprocess.run(["ip", "-batch", "-"], input="\n".join(lines), text=True, check=True)


@contextlib.contextmanager
def own_network():
    """The sockets and programs that are made meanwhile meet none of another test."""
    require_private()
    with open("/proc/thread-self/ns/net") as shared:
        assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            ip("link set lo up")
            yield
        finally:
            assert libc.setns(shared.fileno(), CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())


@pytest.fixture(scope="session", autouse=True)
def worker_apart():
    """A /dev/shm for each pytest worker, as all JACK servers of a user keep one database there and each deletes it
    as it ends. And a network, so that no worker takes a port that another has found free."""
    if not IS_PRIVATE:
        yield
        return
    assert libc.unshare(CLONE_NEWNS) == 0, os.strerror(ctypes.get_errno())
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/dev/shm"], check=True)
    with own_network():
        yield


def make_lan(name, subnet, hosts=(1,)):
    """A wire with our addresses SUBNET.HOST/24 at one end, and nobody at the other. Both are the test's own."""
    ip(f"link add {name} type veth peer name {name}-far", f"link set {name} up", f"link set {name}-far up",
       *(f"address add {subnet}.{host}/24 broadcast + dev {name}" for host in hosts))
