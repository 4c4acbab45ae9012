# frozen_string_literal: true

module Rutile
  class REPL
    # The lines of this session and of earlier ones. Each is saved as it is entered, so a crash loses none.
    class History
      LIMIT = 1000

      attr_reader :lines

      def initialize
        @path = ENV.fetch("RUTILE_HISTORY") { ENV["HOME"] ? File.join(ENV["HOME"], ".rutile_history") : "" }
        @lines = []
        with_file do
          @path = File.expand_path(@path)
          saved = File.exist?(@path) ? File.read(@path, encoding: "BOM|UTF-8").scrub.lines(chomp: true) : []
          @lines = saved.last(LIMIT)
          File.binwrite(@path, @lines.map { "#{it}\n" }.join) if saved.size > 2 * LIMIT
        end
      end

      def <<(line)
        return if line.strip.empty? || line == @lines.last
        @lines << line
        with_file { File.open(@path, "ab", 0o600) { it.write("#{line}\n") } }
      end

      private

      def with_file
        yield unless @path.empty?
      rescue SystemCallError => error
        STDERR.puts "rutile: history will not be saved: #{error.message}"
        @path = ""
      end
    end
  end
end
