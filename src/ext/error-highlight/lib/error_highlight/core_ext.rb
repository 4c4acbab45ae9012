require_relative "formatter"

module ErrorHighlight
  # Exception#detailed_message is built in here. It loads this file when it first needs a snippet.
  module CoreExt
    BAD_CALL = /\A(?:wrong number of arguments|(?:missing|unknown) keywords?|no keywords accepted)\b/

    class << self
      def snippet(error)
        return both_ends_of_call(error) if ArgumentError === error && BAD_CALL.match?(error.message)

        spot = ErrorHighlight.spot(error)
        spot ? ErrorHighlight.formatter.message_for(spot) : ""
      end

      private

      def both_ends_of_call(error)
        callee, caller = error.backtrace_locations
        return "" unless caller

        ends = { caller:, callee: }.transform_values { [it, ErrorHighlight.spot(error, backtrace_location: it)] }
        # A builtin has no source, and so shows its caller's.
        ends.delete(:callee) if ends[:caller].last && ends[:caller].last == ends[:callee].last && caller.path == callee.path
        "\n#{ends.map { |role, (location, spot)| describe(role, location, spot) }.join}"
      end

      def describe(role, location, spot)
        line, carets = spot && ErrorHighlight.formatter.message_for(spot).lines.drop(2)
        "\n    #{role}: #{location.path}:#{location.lineno}#{"\n    | #{line}      #{carets}" if line}"
      end
    end
  end
end
