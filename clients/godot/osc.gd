# OSC packets of the types i, f and s. A message is an array: its address, then its arguments.
extends Reference

const BUNDLE_HEAD_BYTES := 16


static func decode(packet: PoolByteArray) -> Array:
	var buffer := _new_buffer()
	buffer.data_array = packet
	if _take_text(buffer) != "#bundle":
		buffer.seek(0)
		return [_take_message(buffer)]
	var messages := []
	buffer.seek(BUNDLE_HEAD_BYTES)
	while buffer.get_available_bytes() > 4:
		buffer.get_32()  # The size: the daemon nests no bundles, so a message's types say as much.
		messages.append(_take_message(buffer))
	return messages


# One bundle, which the daemon carries out in order and at once.
static func encode(messages: Array) -> PoolByteArray:
	var buffer := _new_buffer()
	_put_text(buffer, "#bundle")
	buffer.put_64(1)
	for message in messages:
		var bytes := _encode_message(message)
		buffer.put_32(bytes.size())
		buffer.put_data(bytes)
	return buffer.data_array


static func _new_buffer() -> StreamPeerBuffer:
	var buffer := StreamPeerBuffer.new()
	buffer.big_endian = true
	return buffer


static func _take_text(buffer: StreamPeerBuffer) -> String:
	var bytes := PoolByteArray()
	while buffer.get_available_bytes() >= 4:
		var word: PoolByteArray = buffer.get_data(4)[1]
		bytes.append_array(word)
		if word[3] == 0:
			break
	return bytes.get_string_from_utf8()


static func _take_message(buffer: StreamPeerBuffer) -> Array:
	var message := [_take_text(buffer)]
	for type in _take_text(buffer):
		match type:
			"i":
				message.append(buffer.get_32())
			"f":
				message.append(buffer.get_float())
			"s":
				message.append(_take_text(buffer))
	return message


static func _put_text(buffer: StreamPeerBuffer, text: String) -> void:
	buffer.put_data(text.to_utf8())
	for _i in 4 - buffer.get_size() % 4:
		buffer.put_8(0)


static func _encode_message(message: Array) -> PoolByteArray:
	var types := ","
	var arguments := _new_buffer()
	for i in range(1, message.size()):
		match typeof(message[i]):
			TYPE_STRING:
				types += "s"
				_put_text(arguments, message[i])
			TYPE_INT:
				types += "i"
				arguments.put_32(message[i])
			_:
				types += "f"
				arguments.put_float(message[i])
	var buffer := _new_buffer()
	_put_text(buffer, message[0])
	_put_text(buffer, types)
	return buffer.data_array + arguments.data_array
