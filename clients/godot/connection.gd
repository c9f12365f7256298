# The UDP socket to the daemon: it keeps a subscription alive, and hands on what arrives.
extends Node

signal received(address, args)

const Osc := preload("osc.gd")

# As a port in a command, this means the port that the command came from.
const OWN_PORT := 0
const RENEWAL_S := 2.0
const SILENCE_S := 3.0

# What can wait for the next frame. Godot's default of 64 kB holds less than two chunks.
var buffer_bytes := 1 << 20
# The messages that make the subscription. They are repeated, so a daemon that restarts gets them too.
var subscription := []
# The share of the mesh's datagrams that is thrown away on purpose, to show the repair.
var loss := 0.0

var _socket := PacketPeerUDP.new()
var _renewal_in_s := 0.0
var _silent_s := INF


# Returns what is wrong, or nothing.
func open(host: String, port: int) -> String:
	var address := IP.resolve_hostname(host, IP.TYPE_IPV4)
	if not address.is_valid_ip_address():
		return "cannot find the host \"%s\"; give its IPv4 address" % host
	# Beside a local daemon, no other machine needs to reach us.
	var local := "127.0.0.1" if address.begins_with("127.") else "0.0.0.0"
	if _socket.listen(0, local, buffer_bytes) != OK or _socket.set_dest_address(address, port) != OK:
		return "cannot open a UDP socket"
	return ""


func send(messages: Array) -> void:
	if _socket.is_listening():
		_socket.put_packet(Osc.encode(messages))


func is_live() -> bool:
	return _silent_s < SILENCE_S


func _process(delta_s: float) -> void:
	_silent_s += delta_s
	_renewal_in_s -= delta_s
	if _renewal_in_s <= 0:
		_renewal_in_s = RENEWAL_S
		send(subscription)
	for _i in _socket.get_available_packet_count():
		_silent_s = 0.0
		for message in Osc.decode(_socket.get_packet()):
			var address: String = message.pop_front()
			if not address.begins_with("/mesh/") or randf() >= loss:
				emit_signal("received", address, message)


func _exit_tree() -> void:
	send([["/unsubscribe", OWN_PORT]])
