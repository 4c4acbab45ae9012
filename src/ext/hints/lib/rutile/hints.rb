# frozen_string_literal: true

module Rutile
  # What the command adds to the report of an uncaught error. It loads this file only then.
  module Hints
    class << self
      # `features` are those that have not been disabled.
      def add(error, features)
        return if error.frozen?
        require "did_you_mean" if features.include?("did_you_mean") && !(SyntaxError === error)
        if SyntaxError === error
          decorate(error, faulty_lines(error)) { |hint, text| hint + text } if features.include?("syntax_suggest")
        elsif NameError === error && features.include?("error_highlight")
          decorate(error, marked_name(error)) { |hint, text| text.sub(/(?=\nDid you mean\?)|\z/) { hint } }
        end
      end

      private

      def decorate(error, hint)
        error.define_singleton_method(:detailed_message) { |**options| yield hint, super(**options) } if hint
      end

      def faulty_lines(error)
        return unless error.path && File.file?(error.path) && error.message.valid_encoding?
        lines = error.message.scan(/^> *(\d+) \| (.*)$/)
        problem = error.message[/^ +\| *\^~* (.+)$/, 1] or return
        "--> #{error.path}\n\n#{problem}\n\n#{lines.map { |number, text| "> #{number}  #{text}\n" }.join}\n"
      end

      # Bytecode records lines and not columns, so the name is marked only if its line has it just once.
      def marked_name(error)
        place = error.backtrace_locations&.first
        return unless error.name && place&.absolute_path && File.file?(place.absolute_path)
        line = File.readlines(place.absolute_path, chomp: true, encoding: "UTF-8")[place.lineno - 1]&.scrub or return
        pattern = /(?:&?\.|::)?(?<![\w@$])#{Regexp.escape(error.name)}(?![\w?!])/
        return unless line.scan(pattern).one?
        found = pattern.match(line)
        "\n\n#{line}\n#{found.pre_match.gsub(/[^\t]/, " ")}#{"^" * found[0].size}"
      end
    end
  end
end
