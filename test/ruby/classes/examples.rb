# Prints the value of each line after the main file's __END__, or the error that it raises. The lines share their variables.
def show_examples(scope)
  DATA.each_line(chomp: true).with_index(1) do |source, number|
    shown = begin
      scope.eval(source).inspect
    rescue StandardError, ScriptError, SecurityError => error
      "#{error.class}: #{error.message}"
    end
    puts "#{number}: #{shown.gsub(/0x\h{8,}/, "0x")}"
  end
end
