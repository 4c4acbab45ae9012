require "error_highlight/spot.so"
require_relative "version"

module ErrorHighlight
  # Where in the source an exception was raised, or nil if that cannot be told.
  def self.spot(error, backtrace_location: nil, point_type: nil, **)
    raise TypeError, "Exception is expected" unless Exception === error

    depth = backtrace_location ? error.backtrace_locations&.index { it.equal?(backtrace_location) } : 0
    point_type ||= :args if !backtrace_location && (TypeError === error || ArgumentError === error)
    name = error.name if NameError === error
    before, culprit, after = depth && split_source(error, depth, point_type == :args, name)
    return if culprit.nil? || culprit.empty?

    lines = "#{before}#{culprit}#{after}".lines
    first_lineno, first_column = position_after(before)
    last_lineno, last_column = position_after(before + culprit)
    snippet = "#{lines[(first_lineno - 1)...last_lineno].join.chomp}\n"
    { first_lineno:, first_column:, last_lineno:, last_column:, snippet:, script_lines: lines }
  end

  def self.position_after(text) = [text.count("\n") + 1, text.size - (text.rindex("\n") || -1) - 1]
  private_class_method :position_after
end
