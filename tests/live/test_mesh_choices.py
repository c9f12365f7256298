"""A subscriber's own rate, view and parts of the mesh."""
import time

from support.osc import pack, pack_bundle
from support.web import Bridge, needs_bridge

STILL = {"/terrain/speed": 0, "/mesh/view": 2, "/terrain/points": 64, "/terrain/plants": 100}
PARTS = {"/mesh/" + part for part in ("chunk", "vertices", "triangles", "biome", "cover", "plants")}


def subscribe(product, daemon, **choices):
    client = product.endpoint(daemon)
    client.send_packet(pack_bundle(pack("/subscribe", 0, "/mesh"),
                                   *(pack(f"/subscription/mesh_{name}", value) for name, value in choices.items())))
    return client


def take_chunks(client, count):
    """All that comes up to that many chunks, and for a moment after."""
    heard = client.collect(20, "/mesh/chunk", count)
    heard += client.collect(0.2)
    return heard


def places(heard):
    return sorted(tuple(args[1:3]) for args in heard.at("/mesh/chunk").args)


def square(view, without=-1):
    span = range(-view, view + 1)
    return [(column, row) for column in span for row in span if max(abs(column), abs(row)) > without]


def test_each_subscriber_has_its_own_view(product, jack):
    daemon = jack.daemon(settings={**STILL, "/mesh/rate": 10000})
    clients = {view: subscribe(product, daemon, view=chosen, parts="biome") for view, chosen in ((1, 1), (2, 0), (6, 6))}
    for view, client in clients.items():
        assert places(take_chunks(client, len(square(view)))) == square(view)
    clients[1].send("/subscription/mesh_view", 3)
    assert places(take_chunks(clients[1], 40)) == square(3, without=1)

    # It has dropped what lay more than one beyond the narrow view, so that comes again.
    clients[1].send("/subscription/mesh_view", 1)
    clients[1].ask("/pong", "/ping")
    assert not clients[1].collect(0.3)
    clients[1].send("/subscription/mesh_view", 3)
    assert places(take_chunks(clients[1], 24)) == square(3, without=2)

    daemon.client.send("/mesh/view", 3)
    assert places(take_chunks(clients[2], 24)) == square(3, without=2)
    assert not places(clients[1].collect(0)) and not places(clients[6].collect(0))


def test_parts_are_left_out_of_chunks_and_repairs_until_they_are_wanted(product, jack):
    daemon = jack.daemon(settings={**STILL, "/mesh/view": 1})
    bare, plain = subscribe(product, daemon, parts="Vertices, triangles"), subscribe(product, daemon)
    wanted = {"/mesh/chunk", "/mesh/vertices", "/mesh/triangles"}
    assert take_chunks(bare, 9).addresses & PARTS == wanted and take_chunks(plain, 9).addresses >= PARTS
    bare.send("/mesh/get", 0, 0)
    assert take_chunks(bare, 1).addresses == wanted
    bare.send("/subscription/mesh_parts", "vertices triangles")
    assert not bare.collect(0.2)
    bare.subscribe("/mesh", "/terrain/size")
    assert take_chunks(bare, 9).addresses & PARTS == wanted
    bare.send("/subscription/mesh_parts", "all")
    again = take_chunks(bare, 9)
    assert places(again) == square(1) and again.addresses == PARTS


def test_a_chosen_rate_holds_for_chunks_and_repairs_together(product, jack):
    daemon = jack.daemon(settings={**STILL, "/mesh/rate": 400})
    began = time.monotonic()
    slow, greedy = subscribe(product, daemon, rate=50), subscribe(product, daemon, rate=10000)
    for row in range(5):
        slow.send("/mesh/get", 100, row)
    slow.collect(20, "/mesh/chunk", 6)
    greedy.collect(0)
    seconds = time.monotonic() - began
    assert 20 < len(slow.packets) <= 50 * seconds + 5
    assert len(slow.packets) < len(greedy.packets) <= 400 * seconds + 30


def test_a_bad_choice_is_explained(product):
    client = product.daemon().client
    assert "send /subscribe first" in client.ask("/fail", "/subscription/mesh_view", 2)[1]
    client.subscribe("/mesh")
    assert 'no part "trees"; give all, or some of vertices' in client.ask("/fail", "/subscription/mesh_parts", "cover,trees")[1]
    assert "no part is named" in client.ask("/fail", "/subscription/mesh_parts", " ")[1]


@needs_bridge
def test_a_websocket_chooses_too(product, jack):
    link = Bridge(product, jack.daemon(settings={**STILL, "/mesh/view": 1}).port).socket()
    link.command("SUBSCRIBE", "/mesh")
    link.send("/subscription/mesh_view", 2)
    assert link.until("/mesh/chunk", 1, 2, 2)
