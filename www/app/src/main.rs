fn main() {
    irscope_app::start();
}
