package accp

// #include "host.h"
import "C"

import (
	"io"
	"slices"
	"time"
)

// Counts say how much a session holds. Everything is numbered from 1, so a count is also the last number.
type Counts struct {
	// Messages were encoded or decoded. The first CheckpointedMessages are in checkpoints, and the rest are hot.
	Messages, CheckpointedMessages uint64
	HotTokens                      uint64
	Pins                           uint64
	// Blocks are the checkpoints and the roll-ups.
	Checkpoints, Blocks uint64
	// Values is how many names have been given one.
	Values uint64
	// Of the AuditEntries that were made, the first AuditDropped are no longer kept.
	AuditEntries, AuditDropped uint64
}

// Counts returns how much the session holds.
func (s *Session) Counts() (Counts, error) {
	counts := C.accp_counts{struct_size: C.sizeof_accp_counts}
	err := s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		return C.accp_session_counts(session, &counts, failure)
	})
	return Counts{
		Messages:             uint64(counts.messages),
		CheckpointedMessages: uint64(counts.checkpointed_messages),
		HotTokens:            uint64(counts.hot_tokens),
		Pins:                 uint64(counts.pins),
		Checkpoints:          uint64(counts.checkpoints),
		Blocks:               uint64(counts.blocks),
		Values:               uint64(counts.values),
		AuditEntries:         uint64(counts.audit_entries),
		AuditDropped:         uint64(counts.audit_dropped),
	}, err
}

// Message returns the message with this number, from 1, as it was encoded or decoded.
func (s *Session) Message(number uint64) (frame *View, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var document C.accp_document
		status := C.accp_session_message(session, C.uint64_t(number), &document, failure)
		if status == C.ACCP_OK {
			frame = copyDocument(s.state.options.Codec, &document, shapeFrame)
		}
		return status
	})
	return frame, err
}

// Export writes every message as JSON Lines, as they stood at one moment. The session is free while it writes.
func (s *Session) Export(out io.Writer) error {
	var lines []byte
	err := s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		var text C.accp_str
		status := C.accp_session_export(session, &text, failure)
		lines = slices.Clone(borrowBytes(text))
		return status
	})
	if err == nil {
		_, err = out.Write(lines)
	}
	return err
}

// A Block is a checkpoint or a roll-up.
type Block struct {
	// Number is its place among all blocks, from 1.
	Number uint64
	// Name is its name in references, such as "ckpt_1".
	Name string
	// Tier is 1 for a checkpoint, and 2 or 3 for a roll-up.
	Tier    int
	Summary string
	// IsInContext says that its summary is in the context now.
	IsInContext bool
	// Parent is the number of the block that it was rolled into, or 0. Children were rolled into it.
	Parent   uint64
	Children []uint64
	// FirstMessage is the number of the first message under it.
	FirstMessage, MessageCount uint64
	// CompressedTokens is what it took out of the context.
	CompressedTokens, SummaryTokens uint64
	CreatedAt                       time.Time
}

// Checkpoint moves all that it can of hot state to a checkpoint. It returns nil if there was nothing to move.
func (s *Session) Checkpoint() (*Block, error) {
	return s.readBlock(func(session *C.accp_session, block *C.accp_block, failure *C.accp_error) C.accp_status {
		var number C.uint64_t
		if status := C.accp_session_checkpoint(session, &number, failure); status != C.ACCP_OK || number == 0 {
			return status
		}
		return C.accp_session_block(session, number, block, failure)
	})
}

// Block returns the block with this number, from 1.
func (s *Session) Block(number uint64) (*Block, error) {
	return s.readBlock(func(session *C.accp_session, block *C.accp_block, failure *C.accp_error) C.accp_status {
		return C.accp_session_block(session, C.uint64_t(number), block, failure)
	})
}

// FindBlock returns the block that a name such as "ckpt_1", or a reference to it, stands for.
func (s *Session) FindBlock(name string) (*Block, error) {
	return s.readBlock(func(session *C.accp_session, block *C.accp_block, failure *C.accp_error) C.accp_status {
		return C.accp_session_find_block(session, lendString(name), block, failure)
	})
}

// Expand returns the original messages under a block such as "ckpt_1".
func (s *Session) Expand(name string) ([]*View, error) {
	block, err := s.FindBlock(name)
	if err != nil {
		return nil, err
	}
	frames := make([]*View, block.MessageCount)
	for index := range frames {
		if frames[index], err = s.Message(block.FirstMessage + uint64(index)); err != nil {
			return nil, err
		}
	}
	return frames, nil
}

type blockCall func(*C.accp_session, *C.accp_block, *C.accp_error) C.accp_status

func (s *Session) readBlock(read blockCall) (found *Block, err error) {
	err = s.call(func(session *C.accp_session, failure *C.accp_error) C.accp_status {
		block := C.accp_block{struct_size: C.sizeof_accp_block}
		status := read(session, &block, failure)
		if status == C.ACCP_OK && block.number != 0 {
			found = &Block{
				Number:           uint64(block.number),
				Name:             copyString(block.name),
				Tier:             int(block.tier),
				Summary:          copyString(block.summary),
				IsInContext:      bool(block.is_in_context),
				Parent:           uint64(block.parent),
				Children:         copyNumbers(block.children, block.child_count),
				FirstMessage:     uint64(block.first_message),
				MessageCount:     uint64(block.message_count),
				CompressedTokens: uint64(block.compressed_tokens),
				SummaryTokens:    uint64(block.summary_tokens),
				CreatedAt:        timeOf(uint64(block.created_at)),
			}
		}
		return status
	})
	return found, err
}
