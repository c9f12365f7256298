"""Networks and mounts that exist only inside the namespaces that tests/run makes."""
import os
import subprocess

import pytest

from support.skips import not_here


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


def make_lan(name, subnet, hosts=(1,)):
    """A wire with our addresses SUBNET.HOST/24 at one end, and nobody at the other. Both are the test's own."""
    ip(f"link add {name} type veth peer name {name}-far", f"link set {name} up", f"link set {name}-far up",
       *(f"address add {subnet}.{host}/24 broadcast + dev {name}" for host in hosts))
