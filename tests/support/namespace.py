"""Networks and mounts that exist only inside the namespaces that tests/run makes."""
import contextlib
import ctypes
import os
import subprocess

import pytest

from support.skips import not_here

CLONE_NEWNET = 0x40000000


def require_private():
    if not os.environ.get("TERRASONG_PRIVATE_NETWORK"):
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
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as shared:
        assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            ip("link set lo up")
            yield
        finally:
            assert libc.setns(shared.fileno(), CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())


def make_lan(name, subnet, hosts=(1,)):
    """A wire with our addresses SUBNET.HOST/24 at one end, and nobody at the other. Both are the test's own."""
    ip(f"link add {name} type veth peer name {name}-far", f"link set {name} up", f"link set {name}-far up",
       *(f"address add {subnet}.{host}/24 broadcast + dev {name}" for host in hosts))
