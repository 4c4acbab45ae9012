# frozen_string_literal: true

require "rutile/repl/terminal"
require "rutile/repl/completion"
require "rutile/repl/history"

module Rutile
  # Reads, evaluates and prints on the main thread. Waiting for a key is ordinary I/O, so other threads go on.
  class REPL
    PATH = "(repl)"

    def initialize(binding = TOPLEVEL_BINDING)
      @binding = binding
      @binding.local_variable_set(:_, nil)
      @completion = Completion.new(binding)
      @history = History.new
      @line = 1
    end

    # Interrupts are held back everywhere but in the steps that report them, so a second Ctrl-C cannot end the session.
    def run
      STDOUT.puts "#{RUBY_DESCRIPTION}\nTab completes, Ctrl-C interrupts and Ctrl-D exits."
      Thread.handle_interrupt(Object => :never) { nil until step == :end }
    end

    private

    def step
      reporting_errors do
        source = read
        next source if source == :end
        evaluate(source) if source.is_a?(String) && source.b.match?(/^\s*[^\s#]/)
      end
    end

    def reporting_errors(&)
      Thread.handle_interrupt(Object => :immediate, &)
    rescue Exception => error
      raise if error.is_a?(SystemExit) || (error.is_a?(SignalException) && !error.is_a?(Interrupt))
      report(error)
      nil
    end

    def read
      source = +""
      loop do
        line = Terminal.read_line(source.empty? ? ">> " : ".. ", @history.lines) { @completion.complete(it) }
        if line.is_a?(Symbol)
          STDOUT.puts line == :interrupt ? "^C" : ""
          return line
        end
        @history << line
        source << line << "\n"
        return source unless line.end_with?(" \\") || Terminal.unfinished?(source, @binding.local_variables.map(&:name))
      end
    rescue IOError, SystemCallError
      :end
    end

    def evaluate(source)
      first = @line
      @line += source.count("\n")
      value = @binding.eval(source, PATH, first)
      @binding.local_variable_set(:_, value)
      STDOUT.puts "=> #{describe(value)}" unless source.end_with?(";\n")
    end

    def describe(value)
      return Kernel.instance_method(:to_s).bind_call(value) unless Kernel === value
      text = value.inspect.to_s
      return text if text.size + 3 <= Terminal.width || Terminal.width.zero?
      require "pp"
      "\n#{PP.pp(value, +"", Terminal.width)}"
    end

    def report(error)
      return STDERR.puts("\n#{error.class}") if error.is_a?(Interrupt)
      return STDERR.puts(error.message) if error.is_a?(SyntaxError) && error.path == PATH
      cause = error
      cause = drop_own_frames(cause).cause while cause
      STDERR.puts error.full_message(highlight: colour?, order: :top)
    rescue StandardError
      STDERR.puts error.class
    end

    def drop_own_frames(error)
      return error if error.frozen?
      frames = (error.backtrace || []).take_while { !it.start_with?(__FILE__) }
      error.set_backtrace(frames.empty? ? [PATH] : frames)
      error
    end

    def colour? = STDERR.tty? && ENV.fetch("NO_COLOR", "").empty? && ENV["TERM"] != "dumb"
  end
end
