fn main() {
    glkiln::cook::build("shaders/kiln.toml");
}
