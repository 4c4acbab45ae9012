# frozen_string_literal: true

class Socket
  class Option
    def self.int(family, level, optname, number) = new(family, level, optname, [Names.integer(number)].pack("i"))

    def self.byte(family, level, optname, number) = new(family, level, optname, [Names.integer(number)].pack("C"))

    def self.bool(family, level, optname, on) = int(family, level, optname, on ? 1 : 0)

    def self.linger(on, seconds)
      new(AF_UNSPEC, SOL_SOCKET, SO_LINGER, [Integer === on ? on : on ? 1 : 0, Names.integer(seconds)].pack("i2"))
    end

    attr_reader :family, :level, :optname, :data
    alias to_s data

    def initialize(family, level, optname, data)
      @family = Names.family(family)
      @level = Names.level(level)
      @optname = Names.option(@level, optname)
      @data = Names.string(data)
    end

    def unpack(template) = data.unpack(template)

    def int = sized(4, "int").unpack1("i")

    def byte = sized(1, "char").unpack1("c")

    def bool = (data.bytesize == 1 ? byte : int) != 0

    def linger
      raise TypeError, "linger socket option expected" unless linger?
      on, seconds = sized(8, "struct linger").unpack("i2")
      [{ 0 => false, 1 => true }.fetch(on, on), seconds]
    end

    def inspect
      prefix = Names::OPTION_PREFIXES[level]
      value = if linger? && data.bytesize == 8
        linger.then { |on, seconds| "#{{ true => "on", false => "off" }.fetch(on) { "on(#{on})" }} #{seconds}sec" }
      else
        data.bytesize == 4 ? int : data.dump
      end
      where = level == SOL_SOCKET ? "SOCKET" : prefix || "level:#{level}"
      "#<#{self.class}: #{Names.name("AF", family)} #{where} #{Names.name(prefix, optname) || "optname:#{optname}"} #{value}>"
    end

    private

    def linger? = level == SOL_SOCKET && optname == SO_LINGER

    def sized(size, type)
      data.bytesize == size ? data : raise(TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{data.bytesize}")
    end
  end
end
