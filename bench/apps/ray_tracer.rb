# Measures Float arithmetic on short-lived vector objects, by rendering spheres with shadows and reflections.
SCALE = (ARGV[0] || 1).to_f
FRAMES = (14 * SCALE).ceil
SIZE = 160

class Vec
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x, @y, @z = x, y, z
  end

  def +(other) = Vec.new(x + other.x, y + other.y, z + other.z)
  def -(other) = Vec.new(x - other.x, y - other.y, z - other.z)
  def *(factor) = Vec.new(x * factor, y * factor, z * factor)
  def dot(other) = x * other.x + y * other.y + z * other.z
  def unit = self * (1.0 / Math.sqrt(dot(self)))
end

Ray = Struct.new(:origin, :direction)
Hit = Struct.new(:distance, :body)

class Sphere
  attr_reader :colour, :shine

  def initialize(centre, radius, colour, shine)
    @centre = centre
    @radius = radius
    @colour = colour
    @shine = shine
  end

  def intersect(ray)
    offset = @centre - ray.origin
    along = offset.dot(ray.direction)
    rest = @radius**2 - (offset.dot(offset) - along * along)
    return if rest < 0
    distance = along - Math.sqrt(rest)
    Hit.new(distance, self) if distance > 1e-6
  end

  def normal(point) = (point - @centre).unit
end

class Scene
  LIGHT = Vec.new(-0.5, 0.8, -0.3).unit

  def initialize(bodies)
    @bodies = bodies
  end

  def trace(ray, depth = 0)
    hit = @bodies.filter_map { |body| body.intersect(ray) }.min_by(&:distance)
    return Vec.new(0.1, 0.1, 0.2 + 0.2 * ray.direction.y.abs) unless hit
    point = ray.origin + ray.direction * hit.distance
    normal = hit.body.normal(point)
    shaded = @bodies.any? { |body| body.intersect(Ray.new(point, LIGHT)) }
    colour = hit.body.colour * (shaded ? 0.1 : [normal.dot(LIGHT), 0.1].max)
    return colour if depth >= 3
    bounce = ray.direction - normal * (2 * normal.dot(ray.direction))
    colour + trace(Ray.new(point, bounce), depth + 1) * hit.body.shine
  end
end

checksum = 0
FRAMES.times do |frame|
  bodies = Array.new(7) do |i|
    angle = i * 0.9 + frame * 0.1
    Sphere.new(Vec.new(2 * Math.cos(angle), 0.3 * i - 1, 6 + 2 * Math.sin(angle)), 0.8, Vec.new(0.1 * i, 0.5, 0.9), 0.4)
  end
  scene = Scene.new(bodies << Sphere.new(Vec.new(0.0, -102.0, 6.0), 100.0, Vec.new(0.6, 0.6, 0.6), 0.2))
  (0...SIZE).each do |row|
    (0...SIZE).each do |column|
      direction = Vec.new(column.fdiv(SIZE) - 0.5, 0.5 - row.fdiv(SIZE), 1.0).unit
      colour = scene.trace(Ray.new(Vec.new(0.0, 0.0, 0.0), direction))
      checksum = (checksum * 31 + ((colour.x + colour.y + colour.z) * 85).round.clamp(0, 255)) % 1_000_000_007
    end
  end
end
puts "checksum #{checksum}"
