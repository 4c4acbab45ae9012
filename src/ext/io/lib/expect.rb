# frozen_string_literal: true

$expect_verbose = false

class IO
  # Reads until the pattern matches. Gives what was read and the captures, or nil at the end of the input or the time.
  def expect(pattern, timeout = 9_999_999)
    raise TypeError, "unsupported pattern class: #{pattern.class}" unless pattern.is_a?(String) || pattern.is_a?(Regexp)

    pattern = Regexp.union(pattern)
    unmatched = (@expect_unmatched ||= [])
    seen = []
    text = +""
    result = nil
    while (char = unmatched.shift || (getc if wait_readable(timeout)))
      seen << char
      $stdout.print(char) || $stdout.flush if $expect_verbose
      match = pattern.match(text << char) or next
      break result = [text, *match.captures]
    end
    @expect_unmatched = seen unless result
    block_given? ? yield(result).then { nil } : result
  end
end
