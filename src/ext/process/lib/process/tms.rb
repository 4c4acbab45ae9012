# frozen_string_literal: true

# Autoloaded, since making a Struct runs Ruby and the prelude cannot.
Process::Tms = Struct.new(:utime, :stime, :cutime, :cstime)
