# frozen_string_literal: true

module Rutile
  class REPL
    # Completes names. It reads variables and constants to find a receiver, but never calls the program's methods.
    class Completion
      KEYWORDS = %w[
        __FILE__ __LINE__ __method__ alias and begin break case class def defined? do else elsif end ensure false for if
        in module next nil not or redo rescue retry return self super then true undef unless until when while yield
      ].freeze
      NAME = /[[:alpha:]_][[:word:]]*/
      WORD = /(?:\$|@@?)?(?:#{NAME}[?!]?)?\z/
      VARIABLE = /(?<![[:word:].:@$])(?:::)?[@$]?#{NAME}(?:::#{NAME})*\z/
      # What a literal looks like from its end, and a value of its class.
      LITERALS = {
        /["']\z/ => "", /\b\d+\.\d+\z/ => 0.0, /\b\d[\d_]*\z/ => 0, /(?<!:):#{NAME}\z/ => :symbol,
        /\]\z/ => [], /\}\z/ => {}, /\.\.[^()]*\)\z/ => 0..1, %r{/\z} => //, /\bnil\z/ => nil
      }.freeze

      def initialize(binding)
        @binding = binding
      end

      # The last word of `text`, followed by the names that could replace it.
      def complete(text)
        return ["", "  "] if text.strip.empty?
        word = text[WORD]
        names = names_after(text.delete_suffix(word)).map(&:to_s)
        [word, *names.select { it.start_with?(word) && it.match?(/\A[$@]*#{NAME}/o) }.uniq.sort]
      end

      private

      def names_after(before)
        case before
        when /(?<!\.)&?\.\z/ then receivers($`).flat_map { reflect(it, :public_methods) }
        when /(?<=[[:word:]])::\z/ then receivers($`).grep(Module).flat_map { constants_of(it) + reflect(it, :public_methods) }
        else visible_names
        end
      end

      def visible_names
        own = %i[methods private_methods instance_variables].flat_map { reflect(@binding.receiver, it) }
        @binding.local_variables + own + global_variables + Object.constants + KEYWORDS
      end

      # The value that `text` ends with, in an Array, or none if that is unknown.
      def receivers(text)
        path = text[VARIABLE]
        return LITERALS.select { |ending, _| ending.match?(text) }.values.first(1) if path.nil? || path == "nil"
        return constant(path) if path.match?(/\A(::)?[[:upper:]]/)
        return [] if path.include?("::")
        path.match?(/\A([@$]|self\z)/) || @binding.local_variables.include?(path.to_sym) ? [@binding.eval(path)] : []
      end

      def constant(path)
        path.delete_prefix("::").split("::").inject([Object]) do |(scope), name|
          Module === scope && constants_of(scope).include?(name.to_sym) ? [scope.const_get(name)] : []
        end
      end

      def constants_of(scope) = Module.instance_method(:constants).bind_call(scope)

      def reflect(object, question) = Kernel.instance_method(question).bind_call(object)
    end
  end
end
