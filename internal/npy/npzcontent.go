package npy

import "io"

// This file lets a member be checked, or sampled, without all of it being read.

// IsCompressed reports whether the member's bytes must be inflated.
func (m *Member) IsCompressed() bool { return m.method != methodStore }

// IsCopyOf reports whether the member is what an ArchiveWriter's Copy makes of another.
func (m *Member) IsCopyOf(original *Member, compress bool) bool {
	wantCompressed := original.IsCompressed() || compress && !original.isFolder()
	return m.name == original.name && m.size == original.size && m.crc == original.crc && m.IsCompressed() == wantCompressed
}

// Content returns the member's bytes. Those of an uncompressed one are an *io.SectionReader,
// whose CRC is not checked.
func (m *Member) Content() (io.Reader, error) {
	if m.IsCompressed() {
		return m.open()
	}
	return m.data()
}

// OpenInPlace is Open, except that an uncompressed member is read by offset. Its CRC is
// then not checked, because that would read all of it.
func (m *Member) OpenInPlace() (*Reader, error) {
	if m.IsCompressed() {
		return m.Open()
	}
	data, err := m.data()
	if err != nil {
		return nil, err
	}
	return NewFileReader(m.Name(), data), nil
}
