"""--export: each format, read back without the product's code."""
import csv
import json
import resource
import shutil
import signal
import struct
import zlib

import numpy as np
import pytest

SIZE, PEAK = 200, 180


def run_export(product, path, chunks, settings=None, **options):
    return product.run(*product.daemon_words(settings=settings), "--export", path, "--chunks", chunks, **options)


def export(product, suffix, chunks, settings=None):
    path = product.new_path(suffix)
    done = run_export(product, path, chunks, settings)
    assert done.returncode == 0, done.stderr
    return path


def replies(product, question, address):
    return product.render(seconds=0.5, script=[f"0.1 {question}"], only="/mesh",
                          settings={"/mesh/view": 1}).log.at(address, 0.1).args


def read_png(data):
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    sections, at = {}, 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at:at + 4], "big")
        assert zlib.crc32(data[at + 4:end]) == int.from_bytes(data[end:end + 4], "big")
        sections[data[at + 4:at + 8]] = sections.get(data[at + 4:at + 8], b"") + data[at + 8:end]
        at = end + 4
    assert list(sections) == [b"IHDR", b"IDAT", b"IEND"]
    width, lines, *form = struct.unpack(">II5B", sections[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(sections[b"IDAT"]), "u1").reshape(lines, 1 + 2 * width)
    assert form == [16, 0, 0, 0, 0] and not rows[:, 0].any()
    return rows[:, 1:].copy().view(">u2")


def test_obj_is_the_mesh_in_metres_facing_up(product):
    lines = [line.split() for line in export(product, ".OBJ", "-1,4000000,2,3").read_text().splitlines()]
    vertices, faces = (np.array([line[1:] for line in lines if line[0] == key], float) for key in "vf")
    a, b, c = vertices[faces.astype(int) - 1, :3].transpose(1, 0, 2)
    upward = np.cross(b - a, c - a)[:, 1] / 2
    assert upward.min() > 0 and upward.sum() == pytest.approx(6 * SIZE * SIZE)
    assert [line[1] for line in lines if line[0] == "o"][-1] == "chunk_0_4000002"
    sent = np.concatenate([args[4:] for args in replies(product, "/mesh/get ii 0 4000002", "/mesh/vertices")])
    wanted = (sent.reshape(-1, 3) + [1, 0, 2]) * [SIZE, PEAK, -SIZE]
    assert vertices[-len(wanted):, :3] == pytest.approx(wanted, abs=1e-3)
    assert 0 < vertices[:, 3:].min() and vertices[:, 3:].max() <= 1


@pytest.mark.skipif(not shutil.which("assimp"), reason="needs assimp")
@pytest.mark.parametrize("suffix", [".glb", ".GLTF"])
def test_assimp_reads_gltf_as_the_same_land_as_the_obj(product, suffix):
    area, settings, dump = "-1,4000000,2,3", {"/terrain/points": 64}, product.new_path(".json")
    lines = [line.split() for line in export(product, ".obj", area, settings).read_text().splitlines()]
    vertices, faces = (np.array([line[1:] for line in lines if line[0] == key], float) for key in "vf")
    wanted = vertices[faces.astype(int).ravel() - 1]

    done = product.run("assimp", "export", export(product, suffix, area, settings), dump, "-fassjson", "-vds")
    assert done.returncode == 0, done.stdout
    scene, corners = json.loads(dump.read_text()), []
    nodes = scene["rootnode"]["children"]
    for node in nodes:
        mesh = scene["meshes"][node["meshes"][0]]
        places = np.reshape(mesh["vertices"], (-1, 3)) + np.reshape(node["transformation"], (4, 4))[:3, 3]
        columns = [places, np.reshape(mesh["normals"], (-1, 3)), np.reshape(mesh["colors"][0], (-1, 4))[:, :3]]
        corners.append(np.hstack(columns)[np.ravel(mesh["faces"])])
    places, normals, colours = np.hsplit(np.vstack(corners), 3)
    assert [node["name"] for node in nodes] == [line[1] for line in lines if line[0] == "o"]
    assert np.abs(places - wanted[:, :3]).max() < 0.01
    assert np.abs(1.055 * colours ** (1 / 2.4) - 0.055 - wanted[:, 3:]).max() < 0.002
    across = np.cross(places[1::3] - places[::3], places[2::3] - places[::3])
    assert np.abs(normals - np.repeat(across / np.linalg.norm(across, axis=1, keepdims=True), 3, axis=0)).max() < 0.01


def test_glb_states_its_lengths_and_bounds_exactly(product):
    """Strict readers refuse a file for these, which assimp does not look at."""
    data = export(product, ".glb", "0,0,3,1").read_bytes()
    magic, version, total, text_size, kind = struct.unpack("<4sIII4s", data[:20])
    assert (magic, version, total, text_size % 4, kind) == (b"glTF", 2, len(data), 0, b"JSON")
    document, buffer = json.loads(data[20:20 + text_size]), data[28 + text_size:]
    assert struct.unpack_from("<I4s", data, 20 + text_size) == (len(buffer), b"BIN\0")
    assert document["buffers"] == [{"byteLength": len(buffer)}] and len(document["meshes"]) == 3
    for mesh in document["meshes"]:
        accessor = document["accessors"][mesh["primitives"][0]["attributes"]["POSITION"]]
        view = document["bufferViews"][accessor["bufferView"]]
        places = np.ndarray((accessor["count"], 3), "<f4", buffer, view["byteOffset"], (view["byteStride"], 4))
        assert [places.min(0).tolist(), places.max(0).tolist()] == [accessor["min"], accessor["max"]]


def test_csv_lists_the_plants(product):
    rows = list(csv.DictReader(export(product, ".csv", "0,0,1,1").read_text().splitlines()))
    sent = [(args[4], *plant[:4] * [SIZE, PEAK, -SIZE, 1])
            for args in replies(product, "/mesh/get ii 0 0", "/mesh/plants") for plant in np.reshape(args[6:], (-1, 5))]
    listed = [(row["kind"], *(float(row[key]) for key in ("x", "y", "z", "height"))) for row in rows]
    assert len(listed) == len(sent) > 50
    for ours, theirs in zip(sorted(listed), sorted(sent)):
        assert ours == pytest.approx(theirs, abs=0.01)


def test_height_maps_hold_the_grid_with_z_up_the_picture(product):
    png, pgm, raw = (export(product, suffix, "-1,5,3,2", {"/export/resolution": 32}).read_bytes()
                     for suffix in (".png", ".pgm", ".r16"))
    picture = read_png(png)
    assert picture.shape == (65, 97)
    assert pgm == b"P5\n97 65\n65535\n" + picture.tobytes() and raw == picture.astype("<u2").tobytes()
    grid = np.array([args[5:] for args in replies(product, "/mesh/get_grid ii 1 6", "/mesh/grid")])
    assert np.abs(picture[32::-1, 64:] - grid * 65535).max() < 0.51


@pytest.mark.parametrize("name, chunks, hint", [
    ("land.stl", "0,0,1,1", ".obj"), ("land", "0,0,1,1", ".png"), ("land.obj", "0,0,33,32", "1024"),
    ("land.png", "0,0,65,1", "/export/resolution"), ("land.obj", "8000000,0,2,1", "8000000"),
    ("land.glb", "0,0,33,32", "1024"), ("missing/land.obj", "0,0,1,1", "No such file")])
def test_a_bad_export_is_explained_and_writes_nothing(product, name, chunks, hint):
    done = run_export(product, product.folder / name, chunks)
    assert done.returncode != 0 and hint in done.stderr
    assert not list(product.folder.iterdir())


@pytest.mark.parametrize("suffix", [".obj", ".glb", ".gltf"])
def test_a_full_disk_leaves_the_earlier_file(product, suffix):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    path = product.text_file("earlier", suffix)
    done = run_export(product, path, "0,0,2,2", preexec_fn=limit_files)
    assert done.returncode == 1 and str(path) in done.stderr
    assert path.read_text() == "earlier" and list(product.folder.iterdir()) == [path]
