# frozen_string_literal: true

require "rbconfig"

# The C types of a 64-bit Unix, which are the ones that `pack` follows.
module RbConfig
  signed = { "char" => 1, "short" => 2, "int" => 4, "long" => 8, "long long" => 8 }
  exact = [8, 16, 32, 64].flat_map { |bits| [["int#{bits}_t", bits / 8], ["uint#{bits}_t", bits / 8]] }.to_h
  words = %w[void* size_t ssize_t ptrdiff_t intptr_t uintptr_t off_t time_t].to_h { |name| [name, 8] }
  SIZEOF = { **signed, **exact, **words, "float" => 4, "double" => 8 }.freeze

  # CRuby's boundary, which is what programs mean by these two. Here an Integer changes form at 53 bits.
  limits = { "FIXNUM_MIN" => -2**62, "FIXNUM_MAX" => 2**62 - 1, "SIZE_MAX" => 2**64 - 1, "SSIZE_MAX" => 2**63 - 1 }
  { "CHAR" => 8, "SHRT" => 16, "INT" => 32, "LONG" => 64, "LLONG" => 64,
    "INT8" => 8, "INT16" => 16, "INT32" => 32, "INT64" => 64, "INTPTR" => 64 }.each do |name, bits|
    limits.update("#{name}_MIN" => -2**(bits - 1), "#{name}_MAX" => 2**(bits - 1) - 1, "U#{name}_MAX" => 2**bits - 1)
  end
  LIMITS = limits.freeze
end
