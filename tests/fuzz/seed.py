"""Writes the fuzzers' first inputs, and their rig's config, from what the daemon itself prints."""
import json
import struct
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import music  # noqa: E402
from support.osc import pack, pack_bundle, read_log  # noqa: E402
from support.product import SOURCE, Product  # noqa: E402

COMMANDS = """0 /pool/p/play
0 /bird/sing i 1
0 /spawn/burst i 9
0 /spawn/remove i 1
0 /glide sff "/terrain/speed" 50 1
0 /scene/load sfi "s" 1 1
0 /seed/renew s "birds"
0 /clock/tap
0 /clock/downbeat
0 /mix/test
0 /xy ff 0.5 1
0 /push f 1
0 /tint ffff 1 0.5 0 1
0 /midi/cc ii 21 64
0 /bird/look i 2
0 /subscribe is 9000 "/beat"
0 /pool/*/{gain_db,voices} f 3
"""
BINDINGS = """[bind xy]
from = /xy
to = /terrain/speed /clock/source
range = 50 0 0 1
pickup = on
[bind push]
from = /push
do = /glide sff /terrain/speed 3 1
[bind tint]
from = /tint
to = /palette/fixed_sky
[bind knob]
from = cc 21 channel 1
do = /palette/colours #ff0000 "#00ff00"
"""
LEARNED = 'terrasong-bindings 1\n"cc 21 channel 1" "/terrain/speed" pickup\n"/push" "/scene/load s"\n'


def websocket_inputs(packets):
    """In the form that websocket.c describes."""
    def fragment(flags, content):
        return struct.pack(">BH", flags, len(content)) + content

    final, binary = 1, 2
    texts = [json.dumps({"COMMAND": command, "DATA": data}).encode() for command in ("LISTEN", "IGNORE", "SUBSCRIBE")
             for data in ("/terrain/speed", "/mesh/chunk", "/pool/p/gain_db", "/,/mesh")]
    talks = [fragment(final | binary, packet) for packet in packets] + [fragment(final, text) for text in texts]
    talks += [b"".join(talks[-len(texts):]), fragment(binary, packets[0][:8]) + fragment(final | binary, packets[0][8:])]
    return [level + talk for level in (b"\0", b"\1") for talk in talks]


def main(folder):
    def write(target, contents):
        (folder / target).mkdir(exist_ok=True)
        for index, content in enumerate(contents):
            (folder / target / f"seed{index}").write_bytes(content if isinstance(content, bytes) else content.encode())

    (folder / "clips").mkdir(parents=True, exist_ok=True)
    with Product(folder) as product:
        for index in range(6):
            product.sound_file(music.tone(300 + 90 * index, 0.05), path=folder / f"clips/{index}.wav")
        config = folder / "rig.conf"
        config.write_text("[pool p]\npath = clips\ntrigger = beat\n[scene s]\n/terrain/speed = 1\n[biome b]\n"
                          "[target t]\nmap = /beat/bpm /a 0 1 2 3\n[clock]\nsource = fixed\n" + BINDINGS)
        printed = product.run(*product.daemon_words(config), "--check").stdout
        write("config", [config.read_text(), LEARNED, *printed.split("\n\n")])
        opening = product.render(config=config, seconds=0.001).text
        write("script", [COMMANDS, *opening.splitlines()])
        packets = [pack(m.address, *m.args, types=m.types) for m in read_log(opening + COMMANDS)]
        write("packet", [*packets, pack_bundle(packets[0], pack_bundle(*packets[-3:]))])
        write("websocket", websocket_inputs([*packets[-len(COMMANDS.splitlines()):], pack("/ping", 9000), pack_bundle(*packets[:3])]))
        product.render(config=config, seconds=3, script=[*COMMANDS.splitlines(), "0.7 /state/save s a"])
        states = [path.read_text().rsplit("\nend", 1)[0].splitlines() for path in (folder / "terrasong/a.state", SOURCE / "tests/data/format1.state")]
        write("state", ["\n".join(line for line in lines if keeps_all or not line.startswith("set ")) for lines in states for keeps_all in (0, 1)])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
