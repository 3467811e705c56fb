return require "carom.viewer.input_routing"
