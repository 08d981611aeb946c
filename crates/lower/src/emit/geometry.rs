//! Functions of whole vectors.

use hlslc_ir::{Binary, Compare, Formula, Math, Value};

use super::Emitter;

impl Emitter<'_> {
    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        let scalar = self.scalar(a);
        if self.lanes(a) > 1 && scalar.is_float() {
            return self.math(Math::Dot, &[a, b]);
        }
        let (a, b) = (self.parts(a), self.parts(b));
        self.sum_of_products(&a, &b)
    }

    pub fn length(&mut self, vector: Value) -> Value {
        if self.lanes(vector) == 1 { self.math(Math::Abs, &[vector]) } else { self.formula(Formula::Length, &[vector]) }
    }

    pub fn cross(&mut self, a: Value, b: Value) -> Value {
        if self.scalar(a).is_float() { self.formula(Formula::Cross, &[a, b]) } else { self.cross_by_components(a, b) }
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
