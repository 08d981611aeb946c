//! Functions of whole vectors.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Math, Value, VulkanMath};

use super::Emitter;

impl Emitter<'_> {
    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        let scalar = self.scalar(a);
        if self.lanes(a) > 1 && scalar.is_float() && (scalar != Scalar::F64 || self.target.has_whole_functions) {
            return self.math(Math::Dot, &[a, b]);
        }
        let (a, b) = (self.parts(a), self.parts(b));
        self.sum_of_products(&a, &b)
    }

    pub(super) fn sum_of_products(&mut self, a: &[Value], b: &[Value]) -> Value {
        let first = self.multiply(a[0], b[0]);
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| self.multiply_add(a, b, sum))
    }

    pub fn length(&mut self, vector: Value) -> Value {
        if self.lanes(vector) == 1 {
            return self.math(Math::Abs, &[vector]);
        }
        if self.target.has_whole_functions {
            return self.vulkan_measure(VulkanMath::Length, &[vector]);
        }
        let squares = self.multiply(vector, vector);
        let sum = self.reduce(squares, Self::add);
        self.math(Math::Sqrt, &[sum])
    }

    pub fn distance(&mut self, a: Value, b: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan_measure(VulkanMath::Distance, &[a, b]);
        }
        let difference = self.subtract(a, b);
        self.length(difference)
    }

    pub fn normalize(&mut self, vector: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Normalize, &[vector]);
        }
        let square = self.dot(vector, vector);
        let factor = self.math(Math::InverseSqrt, &[square]);
        self.scale(vector, factor)
    }

    pub fn cross(&mut self, a: Value, b: Value) -> Value {
        if self.target.has_whole_functions && self.scalar(a).is_float() {
            return self.vulkan(VulkanMath::Cross, &[a, b]);
        }
        let [forward, backward] = [([1, 2, 0], [2, 0, 1]), ([2, 0, 1], [1, 2, 0])].map(|(of_a, of_b)| {
            let (a, b) = (self.swizzle(a, &of_a), self.swizzle(b, &of_b));
            self.multiply(a, b)
        });
        self.subtract(forward, backward)
    }

    pub fn reflect(&mut self, incident: Value, normal: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Reflect, &[incident, normal]);
        }
        let cosine = self.dot(incident, normal);
        let twice = self.binary_with(Binary::Multiply, cosine, 2.0);
        let change = self.scale(normal, twice);
        self.subtract(incident, change)
    }

    pub fn refract(&mut self, incident: Value, normal: Value, ratio: Value) -> Value {
        if self.target.has_whole_functions {
            return self.vulkan(VulkanMath::Refract, &[incident, normal, ratio]);
        }
        // Snell's law, with the cosines of the angles on the way in and the way out.
        let one = self.number_like(ratio, 1.0);
        let cosine_in = self.dot(incident, normal);
        let (cosine_in_squared, ratio_squared) = (self.multiply(cosine_in, cosine_in), self.multiply(ratio, ratio));
        let sine_in_squared = self.subtract(one, cosine_in_squared);
        let sine_out_squared = self.multiply(sine_in_squared, ratio_squared);
        let cosine_out_squared = self.subtract(one, sine_out_squared);
        let passes = self.compare_with(Compare::GreaterEqual, cosine_out_squared, 0.0);
        let (cosine_out, bent) = (self.math(Math::Sqrt, &[cosine_out_squared]), self.multiply(ratio, cosine_in));
        let along_normal = self.add(bent, cosine_out);
        let (straight, correction) = (self.scale(incident, ratio), self.scale(normal, along_normal));
        let (refracted, zero) = (self.subtract(straight, correction), self.number_like(incident, 0.0));
        self.select(passes, refracted, zero)
    }

    pub fn face_forward(&mut self, normal: Value, incident: Value, reference: Value) -> Value {
        let cosine = self.dot(incident, reference);
        let (faces, flipped) = (self.compare_with(Compare::Less, cosine, 0.0), self.negate(normal));
        self.select(faces, normal, flipped)
    }

    /// `dst`.
    pub fn distance_vector(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = (self.parts(a), self.parts(b));
        let components = [self.number_like(a[0], 1.0), self.multiply(a[1], b[1]), a[2], b[3]];
        self.vector(&components)
    }

    /// `lit`.
    pub fn lighting(&mut self, to_light: Value, to_half: Value, shininess: Value) -> Value {
        let (zero, one) = (self.number_like(to_light, 0.0), self.number_like(to_light, 1.0));
        let [unlit, dull] = [to_light, to_half].map(|cosine| self.compare(Compare::Less, cosine, zero));
        let diffuse = self.select(unlit, zero, to_light);
        let (no_highlight, highlight) =
            (self.binary(Binary::Or, unlit, dull), self.math(Math::Pow, &[to_half, shininess]));
        let specular = self.select(no_highlight, zero, highlight);
        self.vector(&[one, diffuse, specular, one])
    }
}
