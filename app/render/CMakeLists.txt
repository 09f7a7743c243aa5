add_layer(render ON view)
