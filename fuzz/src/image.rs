//! Images: whatever is read must come back the same from a file that holds just that.

pub fn check(input: &[u8]) {
    match gpuc_image::read(input) {
        Ok(entries) => {
            let file = gpuc_image::write(&entries);
            assert_eq!(gpuc_image::read(&file), Ok(entries));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}
