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

  def raw!(min: nil, time: nil, intr: false)
    stty("raw -echo min #{Integer(min || (time ? 0 : 1))} time #{((time || 0) * 10).to_i}#{" isig opost" if intr}")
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
