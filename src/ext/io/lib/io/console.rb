# frozen_string_literal: true

require "io/console.so"

class IO
  # The controlling terminal, or nil if there is none.
  def self.console(command = nil, *args)
    if command == :close
      @console&.close
      return @console = nil
    end
    @console = File.new("/dev/tty", "r+").tap { it.sync = true } if @console.nil? || @console.closed?
    command ? @console.public_send(command, *args) : @console
  rescue Errno::ENXIO, Errno::ENOENT
    nil
  end

  def winsize = stty("size").split.map(&:to_i)

  def winsize=(size)
    stty("rows #{Integer(size[0])} cols #{Integer(size[1])}")
  end

  private_class_method def self.raw_settings(min: nil, time: nil, intr: false)
    "raw -echo min #{Integer(min || (time ? 0 : 1))} time #{((time || 0) * 10).to_i}#{" isig opost" if intr}"
  end

  def raw!(**options)
    stty(IO.__send__(:raw_settings, **options))
    self
  end

  def cooked!
    stty("-raw echo")
    self
  end

  def echo? = !stty("-a").split.include?("-echo")

  def echo=(on)
    stty(on ? "echo" : "-echo")
  end

  # The terminal's settings at one moment, and any changes to them.
  class ConsoleMode
    VERSION = "0.8.2"

    private_class_method :new

    def initialize(settings) = @settings = settings
    def raw!(**options) = tap { @settings += " #{IO.__send__(:raw_settings, **options)}" }
    def raw(**options) = dup.raw!(**options)

    def echo=(on)
      @settings += on ? " echo" : " -echo"
    end

    private attr_reader :settings
  end

  def console_mode = ConsoleMode.__send__(:new, stty("-g").chomp)

  def console_mode=(mode)
    stty(mode.__send__(:settings))
  end

  def ttyname = (File.readlink("/proc/self/fd/#{fileno}") if tty?)

  # Discards what has been typed and not yet read.
  def iflush
    raw(min: 0) { nil while String === read_nonblock(4096, exception: false) } if tty?
    self
  end

  # Output is never held back, so there is none to discard.
  def oflush = self

  alias ioflush iflush

  def cursor
    raw do
      syswrite("\e[6n")
      gets("R")&.match(/\e\[(\d+);(\d+)R\z/)&.captures&.map { it.to_i - 1 }
    end
  end

  def cursor=(position)
    goto(*position)
  end

  def raw(**options) = restoring_terminal { yield raw!(**options) }

  def cooked = restoring_terminal { yield cooked! }

  def noecho
    restoring_terminal do
      self.echo = false
      yield self
    end
  end

  def getch(**options) = raw(**options, &:getc)

  def getpass(prompt = nil)
    output = equal?($stdin) ? $stderr : self
    output.print(prompt) if prompt
    noecho(&:gets)&.chomp
  ensure
    output.puts
  end

  def beep = self << "\a"

  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"

  def goto_column(column) = self << "\e[#{column + 1}G"

  def cursor_up(count) = self << "\e[#{count}A"

  def cursor_down(count) = self << "\e[#{count}B"

  def cursor_right(count) = self << "\e[#{count}C"

  def cursor_left(count) = self << "\e[#{count}D"

  def scroll_forward(count) = count.zero? ? self : self << "\e[#{count.abs}#{count.positive? ? "S" : "T"}"

  def scroll_backward(count) = scroll_forward(-count)

  def erase_line(mode) = self << "\e[#{mode}K"

  def erase_screen(mode) = self << "\e[#{mode}J"

  def clear_screen = erase_screen(2).goto(0, 0)

  private

  def restoring_terminal
    saved = stty("-g")
    yield
  ensure
    stty(saved) if saved
  end
end

require "stringio"

class StringIO
  def getch(*) = getc

  def getpass(prompt = nil)
    print(prompt) if prompt
    gets&.chomp
  ensure
    puts
  end
end
