add_layer(sharing ON lesson)
